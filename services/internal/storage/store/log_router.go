package store

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// StageLease is how long a replica relies on having read that no move is under way. A move waits longer than this before it copies.
const StageLease = 2 * time.Second

// logRouter sends each call to the engines that the log's stage names, so that a move needs no moment at which all replicas restart.
type logRouter struct {
	location *controldb.LogLocation
	postgres ExportableLog
	// clickHouse is nil in a replica without its URL.
	clickHouse deliverylog.Log
	settled    atomic.Pointer[leasedStage]
}

type leasedStage struct {
	stage controldb.LogStage
	until time.Time
}

// stage asks PostgreSQL at every call during a move, and otherwise once in each StageLease.
func (r *logRouter) stage(ctx context.Context) (controldb.LogStage, error) {
	now := time.Now()
	if leased := r.settled.Load(); leased != nil && now.Before(leased.until) {
		return leased.stage, nil
	}
	location, err := r.location.Read(ctx)
	switch stage := location.Stage; {
	case err != nil:
		return "", err
	case stage.NeedsClickHouse() && r.clickHouse == nil:
		return "", controldb.ErrNeedsClickHouse
	case !stage.Moving() && (stage != controldb.Undecided || r.clickHouse == nil):
		r.settled.Store(&leasedStage{stage, now.Add(StageLease)})
	}
	return location.Stage, nil
}

// write applies a change to each engine that has the log. It reads the stage again after PostgreSQL has committed. So the change was either
// there before the copy began, or it reaches ClickHouse too, or the call fails and is repeated.
func (r *logRouter) write(ctx context.Context, change func(deliverylog.Log) error) error {
	stage, err := r.stage(ctx)
	if err != nil {
		return err
	}
	if !stage.WritesPostgres() {
		return markUnavailable(change(r.clickHouse))
	}
	inPostgres := change(r.postgres)
	if stage, err = r.stage(ctx); err == nil && stage.WritesClickHouse() && r.clickHouse != nil {
		err = markUnavailable(change(r.clickHouse))
	}
	return errors.Join(inPostgres, err)
}

// markUnavailable lets callers tell an outage of ClickHouse from one of PostgreSQL, without knowing the engine.
func markUnavailable(err error) error {
	if errors.Is(err, clickhouse.ErrUnavailable) || clickhouse.HasCode(err, clickhouse.AuthenticationFailed) {
		return fmt.Errorf("%w: %w", deliverylog.ErrUnavailable, err)
	}
	return err
}

func (r *logRouter) Project(ctx context.Context, entries []*hookferryv1.LogEntry) error {
	return r.write(ctx, func(log deliverylog.Log) error { return log.Project(ctx, entries) })
}

func (r *logRouter) FailPending(ctx context.Context, deleted *endpoint.Endpoint) error {
	return r.write(ctx, func(log deliverylog.Log) error { return log.FailPending(ctx, deleted) })
}

func (r *logRouter) Erase(ctx context.Context, erasure storage.Erasure, deleted []*endpoint.Endpoint) error {
	return r.write(ctx, func(log deliverylog.Log) error { return log.Erase(ctx, erasure, deleted) })
}

// Expire returns PostgreSQL's cutoff during a move, and records ClickHouse's for the comparison of the two.
func (r *logRouter) Expire(ctx context.Context, now time.Time, keep time.Duration) (cutoff time.Time, _ error) {
	first := true
	err := r.write(ctx, func(log deliverylog.Log) error {
		used, err := log.Expire(ctx, now, keep)
		if !first {
			return errors.Join(err, r.location.MarkExpired(ctx, used))
		}
		cutoff, first = used, false
		return err
	})
	return cutoff, err
}

func (r *logRouter) RemovePayloads(ctx context.Context, tenant string, eventRefs []string) error {
	return r.write(ctx, func(log deliverylog.Log) error { return log.RemovePayloads(ctx, tenant, eventRefs) })
}

func (r *logRouter) ExpirePayloads(ctx context.Context, now time.Time, keep deliverylog.PayloadRetention) error {
	return r.write(ctx, func(log deliverylog.Log) error { return log.ExpirePayloads(ctx, now, keep) })
}

func (r *logRouter) Prune(ctx context.Context) error {
	return r.write(ctx, func(log deliverylog.Log) error { return log.Prune(ctx) })
}

func (r *logRouter) Optimize(ctx context.Context) error {
	return r.write(ctx, func(log deliverylog.Log) error { return log.Optimize(ctx) })
}
