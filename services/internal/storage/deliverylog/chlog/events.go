package chlog

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// deliveriesPerEvent limits the deliveries that Events returns with each event, which may have gone to a thousand endpoints.
const deliveriesPerEvent = 250

// storedEvent is an event without its data.
type storedEvent struct {
	*hookferryv1.Event
	removed bool
}

// These are for a query that groups rows by event. A removal may be marked before its event arrives.
const (
	hasArrived = "min(slot) = 0"
	isRemoved  = "max(slot) = 1"
)

func (l *Log) readEvents(ctx context.Context, addresses []address) (map[address]storedEvent, error) {
	found := map[address]storedEvent{}
	for chunk := range chunksOf(addresses) {
		var args clickhouse.Arguments
		query := `SELECT scope, id, max(type), argMaxIf(meta, version, slot = 0), ` + isRemoved + ` FROM log
			WHERE kind = 'event' AND ` + at(chunk, refStamp)(&args) + ` GROUP BY scope, id HAVING ` + hasArrived
		err := l.db.Query(ctx, query, args, func(row *clickhouse.Row) {
			key := scanAddress(row)
			e := &hookferryv1.Event{Tenant: key.tenant, Type: row.Text()}
			row.Fail(proto.UnmarshalOptions{Merge: true}.Unmarshal(row.Bytes(), e))
			found[key] = storedEvent{e, row.Bool()}
		})
		if err != nil {
			return nil, fmt.Errorf("read events: %w", err)
		}
	}
	return found, nil
}

func (l *Log) readPayload(ctx context.Context, where condition) (data []byte, removed bool, _ error) {
	var args clickhouse.Arguments
	query := `SELECT max(body), ` + isRemoved + ` FROM log WHERE kind = 'event' AND ` + where(&args) + ` GROUP BY scope, id HAVING ` + hasArrived
	removed, err := clickhouse.QueryOne(ctx, l.db, func(row *clickhouse.Row) bool {
		data = row.Bytes()
		return row.Bool()
	}, query, args)
	if err != nil || removed {
		return nil, removed, err
	}
	return data, false, nil
}

func (l *Log) Payload(ctx context.Context, eventRef string) ([]byte, error) {
	data, removed, err := l.readPayload(ctx, withIDs([]string{eventRef}, refStamp))
	if removed {
		return nil, deliverylog.ErrPayloadRemoved
	}
	return data, err
}

func (l *Log) Payloads(ctx context.Context, eventRefs []string, maxBytes int) (payloads [][]byte, _ error) {
	var args clickhouse.Arguments
	query := fmt.Sprintf(`SELECT id, payload FROM (
			SELECT id, payload, sum(length(payload)) OVER (ORDER BY indexOf(%s, id)) - length(payload) AS bytes_before FROM (
				SELECT id, if(%s, '', max(body)) AS payload FROM log WHERE kind = 'event' AND %s GROUP BY scope, id HAVING %s))
		WHERE bytes_before < %d`, args.Strings(eventRefs), isRemoved, withIDs(eventRefs, refStamp)(&args), hasArrived, maxBytes)
	byRef := map[string][]byte{}
	err := l.db.Query(ctx, query, args, func(row *clickhouse.Row) {
		ref := row.Text()
		byRef[ref] = row.Bytes()
	})
	if err != nil {
		return nil, fmt.Errorf("read payloads: %w", err)
	}
	for _, ref := range eventRefs {
		payloads = append(payloads, byRef[ref])
		if maxBytes -= len(byRef[ref]); maxBytes <= 0 {
			break
		}
	}
	return payloads, nil
}

func (l *Log) Events(ctx context.Context, id, tenant string, page storage.Page) (list storage.List[*deliverylog.Event], _ error) {
	var args clickhouse.Arguments
	query := fmt.Sprintf(`SELECT DISTINCT bucket, id FROM log WHERE %s AND id < %s ORDER BY id DESC LIMIT %d`,
		terms{tenant: tenant, eventIDs: []string{id}}.rows(&args), args.String(page.UpperBound()), page.FetchLimit())
	fetched, err := clickhouse.QueryAll(ctx, l.db, scanAddress, query, args)
	if err != nil {
		return list, fmt.Errorf("look up an event id: %w", err)
	}
	if list, err = l.eventsAt(ctx, fetched, page); err != nil {
		return list, err
	}
	return list, l.AddDeliveries(ctx, list.Items)
}

// eventsAt makes a page of addresses that are newest first.
func (l *Log) eventsAt(ctx context.Context, addresses []address, page storage.Page) (list storage.List[*deliverylog.Event], _ error) {
	found := storage.CutPage(addresses, page, address.ownID)
	stored, err := l.readEvents(ctx, found.Items)
	for _, a := range found.Items {
		if e, ok := stored[a]; ok {
			list.Items = append(list.Items, &deliverylog.Event{
				Ref: a.id, ID: e.GetId(), Tenant: a.tenant, Type: e.GetType(), OccurredAt: e.GetOccurredAt().AsTime(),
				SearchKeys: e.GetSearchKeys(), PayloadVersion: e.GetPayloadVersion(), PayloadRemoved: e.removed,
			})
		}
	}
	list.Next = found.Next
	return list, err
}

func addressOfEvent(e *deliverylog.Event) address { return address{e.Tenant, e.Ref} }

func (l *Log) AddDeliveries(ctx context.Context, events []*deliverylog.Event) error {
	byRef := map[string]*deliverylog.Event{}
	for _, e := range events {
		byRef[e.Ref] = e
	}
	var newest []address
	for chunk := range chunksOf(mapped(events, addressOfEvent)) {
		var args clickhouse.Arguments
		query := fmt.Sprintf(`SELECT scope, arrayJoin(arraySlice(arrayReverseSort(groupUniqArray(id)), 1, %d)), ref, uniqExact(id)
			FROM log WHERE %s GROUP BY scope, ref`, deliveriesPerEvent, deliveriesOfListed(&args, chunk))
		err := l.db.Query(ctx, query, args, func(row *clickhouse.Row) {
			if d, e, count := scanAddress(row), byRef[row.Text()], row.Int(); e != nil {
				newest, e.DeliveryCount = append(newest, d), count
			}
		})
		if err != nil {
			return fmt.Errorf("list the deliveries of events: %w", err)
		}
	}
	loaded, err := loadAll(ctx, l, newest, at)
	for _, d := range loaded {
		byRef[d.EventRef].Deliveries = append(byRef[d.EventRef].Deliveries, d)
	}
	return err
}

func (l *Log) EventTypes(ctx context.Context, tenant string, limit int) ([]string, error) {
	var args clickhouse.Arguments
	query := fmt.Sprintf(`SELECT DISTINCT bucket FROM log WHERE kind = 'type' AND scope = %s ORDER BY bucket LIMIT %d`, args.String(tenant), limit)
	return clickhouse.QueryAll(ctx, l.db, (*clickhouse.Row).Text, query, args)
}

func (l *Log) NextTenant(ctx context.Context, after string) (string, error) {
	var args clickhouse.Arguments
	query := `SELECT scope FROM log WHERE kind = 'type' AND scope > ` + args.String(after) + ` ORDER BY kind, scope LIMIT 1`
	return clickhouse.QueryOne(ctx, l.db, (*clickhouse.Row).Text, query, args)
}
