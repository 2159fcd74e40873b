package chlog

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

func (l *Log) History(ctx context.Context, eventRef string, limit int) (*deliverylog.History, error) {
	var args clickhouse.Arguments
	query := `SELECT scope, max(type), argMaxIf(meta, version, slot = 0), max(body), ` + isRemoved + ` FROM log
		WHERE kind = 'event' AND ` + withIDs([]string{eventRef}, refStamp)(&args) + ` GROUP BY scope, id HAVING ` + hasArrived
	h, err := clickhouse.QueryOne(ctx, l.db, func(row *clickhouse.Row) *deliverylog.History {
		e := &hookferryv1.Event{Tenant: row.Text(), Type: row.Text()}
		row.Fail(proto.UnmarshalOptions{Merge: true}.Unmarshal(row.Bytes(), e))
		data, removed := row.Bytes(), row.Bool()
		if !removed {
			e.Data = data
		}
		return &deliverylog.History{Publication: deliverylog.Publication{Ref: eventRef, Event: e, PayloadRemoved: removed}}
	}, query, args)
	if err != nil {
		return nil, err
	}
	h.Deliveries, err = l.newestDeliveriesOf(ctx, address{h.Event.GetTenant(), eventRef}, limit)
	return h, err
}

func (l *Log) newestDeliveriesOf(ctx context.Context, event address, limit int) ([]*deliverylog.Delivery, error) {
	var args clickhouse.Arguments
	query := fmt.Sprintf(`SELECT DISTINCT scope, id FROM log WHERE %s ORDER BY id DESC LIMIT %d`, deliveriesOfListed(&args, []address{event}), limit)
	newest, err := clickhouse.QueryAll(ctx, l.db, scanAddress, query, args)
	if err != nil {
		return nil, fmt.Errorf("list the deliveries of an event: %w", err)
	}
	return loadAll(ctx, l, newest, at)
}

func (l *Log) Publications(ctx context.Context, id, tenant string, limit int) (publications []deliverylog.Publication, _ error) {
	var args clickhouse.Arguments
	query := fmt.Sprintf(`SELECT DISTINCT bucket, id FROM log WHERE kind = 'event_id' AND scope = %s%s LIMIT %d`,
		args.String(id), equalIfSet(&args, "bucket", tenant), limit)
	found, err := clickhouse.QueryAll(ctx, l.db, scanAddress, query, args)
	if err != nil {
		return nil, fmt.Errorf("look up an event id: %w", err)
	}
	stored, err := l.readEvents(ctx, found)
	for _, a := range found {
		if e, arrived := stored[a]; arrived {
			publications = append(publications, deliverylog.Publication{Ref: a.id, Event: e.Event, PayloadRemoved: e.removed})
		}
	}
	return publications, err
}
