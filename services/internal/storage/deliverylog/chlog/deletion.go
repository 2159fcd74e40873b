package chlog

import (
	"context"
	"fmt"
	"slices"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// FailPending logs the state that the sender will, once each delivery comes due.
func (l *Log) FailPending(ctx context.Context, deleted *endpoint.Endpoint) error {
	filter := deliverylog.Filter{Tenant: deleted.Tenant, EndpointID: deleted.ID, Statuses: []delivery.Status{delivery.Pending}}
	for s := l.newSearch(filter, span{before: storage.AfterAllIDs}); !s.done(); {
		found, err := s.step(ctx, deliveriesPerRead)
		if err != nil {
			return err
		}
		var entries []*hookferryv1.LogEntry
		for chunk := range slices.Chunk(mapped(found, func(m match) address { return m.address }), deliveriesPerRead) {
			stored, err := l.readDeliveries(ctx, withoutBodies, at(chunk, deliveryStamp))
			if err != nil {
				return err
			}
			entries = append(entries, mapped(stored, failedByDeletion)...)
		}
		if err := l.Project(ctx, entries); err != nil {
			return err
		}
	}
	return nil
}

// failedByDeletion has no deliveries if this one has ended meanwhile.
func failedByDeletion(d *storedDelivery) *hookferryv1.LogEntry {
	entry := &hookferryv1.LogEntry{EventRef: d.event.id, Event: &hookferryv1.Event{Tenant: d.event.tenant, Type: d.eventType}}
	if d.state.GetStatus() == delivery.Pending {
		d.state.Status, d.state.Reason, d.state.NextAttemptAt, d.state.Attempt = delivery.Failed, delivery.EndpointDeleted, nil, nil
		entry.Deliveries = append(entry.Deliveries, d.state)
	}
	return entry
}

// Erase masks the rows, which hides them without rewriting the parts that they are in. Optimize takes the bytes off the disk.
func (l *Log) Erase(ctx context.Context, e storage.Erasure, deleted []*endpoint.Endpoint) error {
	var args clickhouse.Arguments
	where := fmt.Sprintf(`scope = %[1]s AND (kind = 'event' AND id < %[2]s OR kind IN ('delivery', 'type') AND ref < %[2]s OR kind = 'link' AND bucket < %[2]s)
		OR bucket = %[1]s AND (kind IN ('event_id', 'search_key') AND id < %[2]s OR kind = 'endpoint' AND ref < %[2]s OR kind = 'owner' AND scope < %[3]s)`,
		args.String(e.Tenant), args.String(e.FirstKeptRef()), args.String(refStamp(e.FirstKeptRef())))
	isDeleted := func(args *clickhouse.Arguments, column string) string {
		condition := "false"
		for chunk := range clickhouse.TextChunks(mapped(deleted, func(e *endpoint.Endpoint) string { return e.ID })) {
			condition += " OR " + column + " IN " + args.Strings(chunk)
		}
		return "(" + condition + ")"
	}
	where += " OR kind = 'tally' AND " + isDeleted(&args, "scope")
	if err := l.deleteIfAny(ctx, logTable, where, args); err != nil {
		return err
	}
	args = nil
	where = isDeleted(&args, "endpoint")
	return l.deleteIfAny(ctx, rollupsTable, where, args)
}

// deleteIfAny first waits for earlier mutations. One of them may be this delete, from a call that lost its connection.
func (l *Log) deleteIfAny(ctx context.Context, table clickhouse.Table, where string, args clickhouse.Arguments) error {
	if err := l.awaitMutations(ctx); err != nil {
		return err
	}
	found, err := clickhouse.QueryAll(ctx, l.db, (*clickhouse.Row).Bool, "SELECT true FROM "+table.Name+" WHERE "+where+" LIMIT 1", args)
	if len(found) > 0 {
		err = l.db.Exec(ctx, "DELETE FROM "+table.Name+" WHERE "+where, args)
	}
	if err != nil {
		return fmt.Errorf("delete from the table %s: %w", table.Name, err)
	}
	return nil
}
