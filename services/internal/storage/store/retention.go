package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// chunkRows is how many rows one statement changes, so that other writers get their turn.
const chunkRows = 1000

// agingTable is a table whose rows leave when they are old.
type agingTable struct {
	name        string
	key         string
	kind        ids.Kind
	partitioned bool
	// stillNeeded is the condition on a row, named aged, that keeps it longer.
	stillNeeded string
}

// agingTables is in the order in which rows must leave.
var agingTables = []agingTable{
	{"deliveries", "id", ids.Delivery, true, fmt.Sprintf("aged.status = %d", hookferryv1.DeliveryStatus_DELIVERY_STATUS_PENDING)},
	{"attempts", "delivery_id", ids.Delivery, true, "EXISTS (SELECT 1 FROM deliveries d WHERE d.id = aged.delivery_id)"},
	{"events", "ref", ids.Ref, true, "EXISTS (SELECT 1 FROM deliveries d WHERE d.event_ref = aged.ref)"},
	{"dead_letters", "id", ids.Ref, false, "FALSE"},
}

// Expire removes what was logged more than keep ago, except pending deliveries
// and the payloads that a remaining delivery needs. PostgreSQL drops whole days,
// so it keeps rows up to a day longer.
func (s *Store) Expire(ctx context.Context, now time.Time, keep time.Duration) error {
	return errors.Join(s.dialect.addDays(ctx, s.writer, now), s.removeOld(ctx, now, now.Add(-keep)))
}

func (s *Store) removeOld(ctx context.Context, now, cutoff time.Time) (err error) {
	// A failure ends the round. The next table's whole day would count as still needed, and be copied under a lock.
	for _, table := range agingTables {
		if cutoff, err = s.dialect.dropDays(ctx, s.writer, table, cutoff); err != nil {
			return err
		}
		statement := fmt.Sprintf(`DELETE FROM %[1]s WHERE %[2]s < $1 AND %[2]s IN (
			SELECT %[2]s FROM %[1]s aged WHERE %[2]s < $1 AND NOT (%[3]s) ORDER BY %[2]s LIMIT %[4]d%[5]s)`,
			table.name, table.key, table.stillNeeded, chunkRows, s.dialect.skipLocked("aged"))
		if err := s.changeInChunks(ctx, statement, table.kind.Floor(cutoff)); err != nil {
			return fmt.Errorf("remove old %s: %w", table.name, err)
		}
	}
	if _, err := s.writer.ExecContext(ctx, `DELETE FROM portal_links WHERE expires_at < $1`, now.UnixMilli()); err != nil {
		return fmt.Errorf("remove expired portal links: %w", err)
	}
	for _, jobs := range []string{"recoveries", "repairs"} {
		if _, err := s.writer.ExecContext(ctx, `DELETE FROM `+jobs+` WHERE finished_at BETWEEN 1 AND $1`, cutoff.UnixMilli()); err != nil {
			return fmt.Errorf("remove old %s: %w", jobs, err)
		}
	}
	if _, err := s.writer.ExecContext(ctx, `DELETE FROM audit WHERE id < $1`, ids.Audit.Floor(now.Add(-auditKept))); err != nil {
		return fmt.Errorf("remove old audit entries: %w", err)
	}
	return s.expireRollups(ctx, now)
}

// FailPendingOfDeleted ends the pending deliveries of endpoints deleted since the
// given time. The sender logs the same result, but only when each comes due.
func (s *Store) FailPendingOfDeleted(ctx context.Context, since time.Time) error {
	deleted, err := queryAll(ctx, s.reader, scanEndpoint, selectEndpoints+`WHERE deleted_at > 0 AND deleted_at >= $1`, since.UnixMilli())
	if err != nil {
		return fmt.Errorf("list deleted endpoints: %w", err)
	}
	for _, e := range deleted {
		if err := s.failPending(ctx, e); err != nil {
			return fmt.Errorf("end the deliveries of %s: %w", e.ID, err)
		}
	}
	return nil
}

func (s *Store) failPending(ctx context.Context, deleted *endpoint.Endpoint) error {
	filter := DeliveryFilter{Tenant: deleted.Tenant, EndpointID: deleted.ID, Statuses: []delivery.Status{delivery.Pending}}
	for after := ""; ; {
		found, err := s.OldestDeliveries(ctx, filter, after, boundValues)
		if err != nil || len(found) == 0 {
			return err
		}
		var args arguments
		statement := fmt.Sprintf(`UPDATE deliveries SET status = %d, reason = %d, next_attempt_at = 0 WHERE id IN (%[3]s) AND id IN (
			SELECT id FROM deliveries d WHERE id IN (%[3]s) AND status = %d%s)`,
			delivery.Failed, delivery.EndpointDeleted, args.bindAll(found), delivery.Pending, s.dialect.skipLocked("d"))
		if _, err := s.writer.ExecContext(ctx, statement, args...); err != nil {
			return err
		}
		after = found[len(found)-1]
	}
}

func (s *Store) changeInChunks(ctx context.Context, statement string, args ...any) error {
	for {
		if changed, err := changedRows(s.writer.ExecContext(ctx, statement, args...)); err != nil || changed < chunkRows {
			return err
		}
	}
}
