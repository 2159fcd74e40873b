package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
)

// Handle runs queries and transactions. It is a *sql.DB, a *sql.Conn, or a set of pools by workload.
type Handle interface {
	Querier
	Executor
	BeginTx(ctx context.Context, options *sql.TxOptions) (*sql.Tx, error)
	Close() error
}

// pools sends each query to the connections of its context's workload. A pool connects only when it is used.
type pools struct {
	byWorkload [storage.WorkloadCount]*sql.DB
	tenants    storage.TenantLimiter
	// runShared runs the queries of workloads that have a per-tenant limit. Only those queries may be slow.
	runShared queryFunc
}

type queryFunc func(conn Querier, ctx context.Context, query string, args ...any) (*sql.Rows, error)

func openPools(runShared queryFunc, open func(storage.Workload) *sql.DB) *pools {
	p := &pools{runShared: runShared}
	for workload := range storage.WorkloadCount {
		db := open(workload)
		db.SetMaxOpenConns(workload.Limits().Connections)
		db.SetMaxIdleConns(workload.Limits().Connections)
		db.SetConnMaxIdleTime(time.Minute)
		p.byWorkload[workload] = db
	}
	return p
}

func (p *pools) of(ctx context.Context) *sql.DB { return p.byWorkload[storage.CallerOf(ctx).Workload] }

// QueryContext applies the per-tenant limit. A query counts against it until its rows are closed.
func (p *pools) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	caller := storage.CallerOf(ctx)
	share := caller.Workload.Limits().PerTenant
	if share == 0 {
		return p.of(ctx).QueryContext(ctx, query, args...)
	}
	release, err := p.tenants.Acquire(ctx, caller, share)
	if err != nil {
		return nil, err
	}
	conn, err := p.of(ctx).Conn(ctx)
	if err != nil {
		release()
		return nil, err
	}
	rows, err := p.runShared(conn, ctx, query, args...)
	go func() {
		defer release()
		_ = conn.Close() // It waits for the rows to be closed, and fails only if the connection has broken.
	}()
	return rows, err
}

func (p *pools) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	return p.of(ctx).ExecContext(ctx, query, args...)
}

func (p *pools) BeginTx(ctx context.Context, options *sql.TxOptions) (*sql.Tx, error) {
	return p.of(ctx).BeginTx(ctx, options)
}

func (p *pools) Close() (err error) {
	for _, db := range p.byWorkload {
		err = errors.Join(err, db.Close())
	}
	return err
}
