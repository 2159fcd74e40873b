package sqllog

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// expiringTable is a table whose rows are deleted after the retention period.
type expiringTable struct {
	name string
	key  string
	kind ids.Kind
	// stillNeeded is the condition on a row, named aged, that keeps it longer.
	stillNeeded string
}

// expiringTables is in the order of deletion: each table's stillNeeded depends on the deliveries that remain.
var expiringTables = []expiringTable{
	{"deliveries", "id", ids.Delivery, fmt.Sprintf("aged.status = %d OR %s", delivery.Pending, provesArrival)},
	{"attempts", "delivery_id", ids.Delivery, "EXISTS (SELECT 1 FROM deliveries d WHERE d.id = aged.delivery_id)"},
	eventsTable,
	{"events_keys", "ref", ids.Ref, "EXISTS (SELECT 1 FROM events e WHERE e.ref = aged.ref)"},
}

var eventsTable = expiringTable{"events", "ref", ids.Ref, "EXISTS (SELECT 1 FROM deliveries d WHERE d.event_ref = aged.ref)"}

// Expire also creates the coming days' partitions. PostgreSQL drops whole days, so it keeps rows up to a day longer.
func (l *Log) Expire(ctx context.Context, now time.Time, keep time.Duration) (time.Time, error) {
	addErr := l.dialect.createPartitions(ctx, l.db.Writer, now)
	cutoff, err := l.deleteExpired(ctx, now.Add(-keep))
	return cutoff, errors.Join(addErr, err, l.expireRollups(ctx, now))
}

func (l *Log) deleteExpired(ctx context.Context, cutoff time.Time) (_ time.Time, err error) {
	// Stop at the first failure. Otherwise the next table's whole day would count as still needed, and be copied under a lock.
	for _, table := range expiringTables {
		if cutoff, err = l.dialect.dropPartitions(ctx, l.db.Writer, table, cutoff); err != nil {
			return cutoff, err
		}
		statement := fmt.Sprintf(`DELETE FROM %[1]s WHERE %[2]s < $1 AND %[2]s IN (
			SELECT %[2]s FROM %[1]s aged WHERE %[2]s < $1 AND NOT (%[3]s) ORDER BY %[2]s LIMIT %[4]d%[5]s)`,
			table.name, table.key, table.stillNeeded, sqldb.ChunkRows, l.db.SkipLocked("aged"))
		if err := l.db.ChangeInChunks(ctx, statement, table.kind.Floor(cutoff)); err != nil {
			return cutoff, fmt.Errorf("remove old %s: %w", table.name, err)
		}
	}
	return cutoff, l.forgetLate(ctx, cutoff)
}

// FailPending skips the rows that the projector is writing.
func (l *Log) FailPending(ctx context.Context, deleted *endpoint.Endpoint) error {
	filter := deliverylog.Filter{Tenant: deleted.Tenant, EndpointID: deleted.ID, Statuses: []delivery.Status{delivery.Pending}}
	for after := ""; ; {
		found, err := l.IDs(ctx, filter, deliverylog.Scan{After: after, Limit: sqldb.MaxInList})
		if err != nil || len(found) == 0 {
			return err
		}
		var args sqldb.Arguments
		list := args.BindAll(found)
		statement := fmt.Sprintf(`UPDATE deliveries SET status = %d, reason = %d, next_attempt_at = 0 WHERE id IN (%[3]s) AND id IN (
			SELECT id FROM deliveries d WHERE id IN (%[3]s) AND status = %d%s)`,
			delivery.Failed, delivery.EndpointDeleted, list, delivery.Pending, l.db.SkipLocked("d"))
		err = sqldb.InTransaction(ctx, l.db.Writer, func(tx *sql.Tx) error {
			if err := sqldb.Exec(ctx, tx, statement, args...); err != nil {
				return err
			}
			return sqldb.Exec(ctx, tx, `INSERT INTO events_late (ref) SELECT event_ref FROM deliveries WHERE id IN (`+list+`) AND `+mayBeSwept("event_ref || ''"), args...)
		})
		if err != nil {
			return err
		}
		after = found[len(found)-1]
	}
}
