package sqllog

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// deliveriesPerEvent limits the deliveries that Events returns with each event, which may have gone to a thousand endpoints.
const deliveriesPerEvent = 250

const eventColumns = `e.ref, e.tenant, e.event_id, e.event_type, e.occurred_at, e.search_keys, e.payload_version, e.forwarded_headers, e.ordering_key`

// eventRow holds eventColumns.
type eventRow struct {
	ref, tenant, id, eventType, occurredAt, payloadVersion, orderingKey string
	searchKeys, forwardedHeaders                                        []byte
}

func (r *eventRow) fields() []any {
	return []any{&r.ref, &r.tenant, &r.id, &r.eventType, &r.occurredAt, &r.searchKeys, &r.payloadVersion, &r.forwardedHeaders, &r.orderingKey}
}

// decode returns the event without its data.
func (r *eventRow) decode() (_ *hookferryv1.Event, payloadRemoved bool, _ error) {
	occurredAt, removed, err := parseOccurredAt(r.occurredAt, r.ref)
	event := &hookferryv1.Event{
		Tenant: r.tenant, Id: r.id, Type: r.eventType, OccurredAt: timestamppb.New(occurredAt), PayloadVersion: r.payloadVersion, OrderingKey: r.orderingKey,
	}
	if err == nil && len(r.searchKeys) > 0 {
		err = json.Unmarshal(r.searchKeys, &event.SearchKeys)
	}
	if err == nil && len(r.forwardedHeaders) > 0 {
		err = json.Unmarshal(r.forwardedHeaders, &event.ForwardedHeaders)
	}
	if err != nil {
		return nil, false, fmt.Errorf("decode the event %s: %w", r.ref, err)
	}
	return event, removed, nil
}

func scanEvent(rows *sql.Rows) (*deliverylog.Event, error) {
	var row eventRow
	if err := rows.Scan(row.fields()...); err != nil {
		return nil, err
	}
	event, removed, err := row.decode()
	return &deliverylog.Event{
		Ref: row.ref, ID: row.id, Tenant: row.tenant, Type: row.eventType, OccurredAt: event.GetOccurredAt().AsTime(),
		SearchKeys: event.GetSearchKeys(), PayloadVersion: row.payloadVersion, PayloadRemoved: removed,
	}, err
}

func (l *Log) Events(ctx context.Context, id, tenant string, page storage.Page) (storage.List[*deliverylog.Event], error) {
	var args sqldb.Arguments
	// Appending '' to ref stops the planner from using its index instead of the one on event_id.
	query := `SELECT ` + eventColumns + ` FROM events e
		WHERE ` + hasEventID(&args, "event_id", id) + sqldb.EqualIfSet(&args, "tenant", tenant) +
		` AND ref || '' < ` + args.Bind(page.UpperBound()) + ` ORDER BY ref || '' DESC LIMIT ` + args.Bind(page.FetchLimit())
	fetched, err := sqldb.QueryAll(ctx, l.db.Reader, scanEvent, query, args...)
	if err != nil {
		return storage.List[*deliverylog.Event]{}, err
	}
	list := storage.CutPage(fetched, page, deliverylog.RefOf)
	return list, l.AddDeliveries(ctx, list.Items)
}

func (l *Log) AddDeliveries(ctx context.Context, events []*deliverylog.Event) (err error) {
	for _, e := range events {
		e.Deliveries, err = sqldb.QueryAll(ctx, l.db.Reader, scanDelivery,
			selectDeliveries+`AND d.event_ref = $1 ORDER BY d.id || '' DESC LIMIT $2`, e.Ref, deliveriesPerEvent)
		if e.DeliveryCount = int64(len(e.Deliveries)); err == nil && e.DeliveryCount == deliveriesPerEvent {
			e.DeliveryCount, err = sqldb.QueryOne(ctx, l.db.Reader, sqldb.ScanValue[int64], `SELECT count(*) FROM deliveries WHERE event_ref = $1`, e.Ref)
		}
		if err != nil {
			return fmt.Errorf("list the deliveries of an event: %w", err)
		}
	}
	return nil
}
