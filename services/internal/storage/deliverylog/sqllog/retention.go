package sqllog

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// agingTable is a table whose rows leave when they are old.
type agingTable struct {
	name string
	key  string
	kind ids.Kind
	// stillNeeded is the condition on a row, named aged, that keeps it longer.
	stillNeeded string
}

// agingTables is in the order in which rows must leave.
var agingTables = []agingTable{
	{"deliveries", "id", ids.Delivery, fmt.Sprintf("aged.status = %d", hookferryv1.DeliveryStatus_DELIVERY_STATUS_PENDING)},
	{"attempts", "delivery_id", ids.Delivery, "EXISTS (SELECT 1 FROM deliveries d WHERE d.id = aged.delivery_id)"},
	{"events", "ref", ids.Ref, "EXISTS (SELECT 1 FROM deliveries d WHERE d.event_ref = aged.ref)"},
}

// Expire also creates the coming days' partitions. PostgreSQL drops whole days, so it keeps rows up to a day longer.
func (s *Log) Expire(ctx context.Context, now time.Time, keep time.Duration) (time.Time, error) {
	addErr := s.dialect.addDays(ctx, s.db.Writer, now)
	cutoff, err := s.removeOld(ctx, now.Add(-keep))
	return cutoff, errors.Join(addErr, err, s.expireRollups(ctx, now))
}

func (s *Log) removeOld(ctx context.Context, cutoff time.Time) (_ time.Time, err error) {
	// A failure ends the round. The next table's whole day would count as still needed, and be copied under a lock.
	for _, table := range agingTables {
		if cutoff, err = s.dialect.dropDays(ctx, s.db.Writer, table, cutoff); err != nil {
			return cutoff, err
		}
		statement := fmt.Sprintf(`DELETE FROM %[1]s WHERE %[2]s < $1 AND %[2]s IN (
			SELECT %[2]s FROM %[1]s aged WHERE %[2]s < $1 AND NOT (%[3]s) ORDER BY %[2]s LIMIT %[4]d%[5]s)`,
			table.name, table.key, table.stillNeeded, sqldb.ChunkRows, s.db.SkipLocked("aged"))
		if err := s.db.ChangeInChunks(ctx, statement, table.kind.Floor(cutoff)); err != nil {
			return cutoff, fmt.Errorf("remove old %s: %w", table.name, err)
		}
	}
	return cutoff, nil
}

// FailPending skips the rows that the projector is writing.
func (s *Log) FailPending(ctx context.Context, deleted *endpoint.Endpoint) error {
	filter := deliverylog.Filter{Tenant: deleted.Tenant, EndpointID: deleted.ID, Statuses: []delivery.Status{delivery.Pending}}
	for after := ""; ; {
		found, err := s.IDs(ctx, filter, deliverylog.Scan{After: after, Limit: sqldb.MaxInList})
		if err != nil || len(found) == 0 {
			return err
		}
		var args sqldb.Arguments
		statement := fmt.Sprintf(`UPDATE deliveries SET status = %d, reason = %d, next_attempt_at = 0 WHERE id IN (%[3]s) AND id IN (
			SELECT id FROM deliveries d WHERE id IN (%[3]s) AND status = %d%s)`,
			delivery.Failed, delivery.EndpointDeleted, args.BindAll(found), delivery.Pending, s.db.SkipLocked("d"))
		if _, err := s.db.Writer.ExecContext(ctx, statement, args...); err != nil {
			return err
		}
		after = found[len(found)-1]
	}
}
