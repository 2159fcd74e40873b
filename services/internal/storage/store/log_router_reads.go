package store

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

type deliveryList = storage.List[*deliverylog.Delivery]

// route runs a query on the engine that is read.
func route[T any](ctx context.Context, r *logRouter, query func(deliverylog.Reader) (T, error)) (none T, _ error) {
	switch stage, err := r.stage(ctx); {
	case err != nil:
		return none, err
	case stage.ReadsClickHouse():
		result, err := query(r.clickHouse)
		return result, markUnavailable(err)
	}
	return query(r.postgres)
}

func (r *logRouter) Get(ctx context.Context, tenant, id string) (*deliverylog.Delivery, error) {
	return route(ctx, r, func(log deliverylog.Reader) (*deliverylog.Delivery, error) { return log.Get(ctx, tenant, id) })
}

func (r *logRouter) GetMany(ctx context.Context, ids []string) ([]*deliverylog.Delivery, error) {
	return route(ctx, r, func(log deliverylog.Reader) ([]*deliverylog.Delivery, error) { return log.GetMany(ctx, ids) })
}

func (r *logRouter) States(ctx context.Context, ids []string) ([]*hookferryv1.DeliveryState, error) {
	return route(ctx, r, func(log deliverylog.Reader) ([]*hookferryv1.DeliveryState, error) { return log.States(ctx, ids) })
}

func (r *logRouter) Latest(ctx context.Context, d *deliverylog.Delivery) (*deliverylog.Delivery, error) {
	return route(ctx, r, func(log deliverylog.Reader) (*deliverylog.Delivery, error) { return log.Latest(ctx, d) })
}

func (r *logRouter) Payload(ctx context.Context, eventRef string) ([]byte, error) {
	return route(ctx, r, func(log deliverylog.Reader) ([]byte, error) { return log.Payload(ctx, eventRef) })
}

func (r *logRouter) Payloads(ctx context.Context, eventRefs []string, maxBytes int) ([][]byte, error) {
	return route(ctx, r, func(log deliverylog.Reader) ([][]byte, error) { return log.Payloads(ctx, eventRefs, maxBytes) })
}

func (r *logRouter) List(ctx context.Context, filter deliverylog.Filter, page storage.Page) (deliveryList, error) {
	return route(ctx, r, func(log deliverylog.Reader) (deliveryList, error) { return log.List(ctx, filter, page) })
}

func (r *logRouter) Find(ctx context.Context, term string, filter deliverylog.Filter, page storage.Page) (deliveryList, error) {
	return route(ctx, r, func(log deliverylog.Reader) (deliveryList, error) { return log.Find(ctx, term, filter, page) })
}

func (r *logRouter) Spellings(ctx context.Context, kind ids.Kind, typed string) ([]string, error) {
	return route(ctx, r, func(log deliverylog.Reader) ([]string, error) { return log.Spellings(ctx, kind, typed) })
}

func (r *logRouter) Grep(ctx context.Context, text deliverylog.Text, filter deliverylog.Filter, page storage.Page, stop time.Time) (deliverylog.Grepped, error) {
	return route(ctx, r, func(log deliverylog.Reader) (deliverylog.Grepped, error) {
		return log.Grep(ctx, text, filter, page, stop)
	})
}

func (r *logRouter) IDs(ctx context.Context, filter deliverylog.Filter, scan deliverylog.Scan) ([]string, error) {
	return route(ctx, r, func(log deliverylog.Reader) ([]string, error) { return log.IDs(ctx, filter, scan) })
}

func (r *logRouter) Count(ctx context.Context, filter deliverylog.Filter, atMost int64) (int64, error) {
	return route(ctx, r, func(log deliverylog.Reader) (int64, error) { return log.Count(ctx, filter, atMost) })
}

func (r *logRouter) CountFromOldest(ctx context.Context, filter deliverylog.Filter, atMost int64) (deliverylog.Counted, error) {
	return route(ctx, r, func(log deliverylog.Reader) (deliverylog.Counted, error) {
		return log.CountFromOldest(ctx, filter, atMost)
	})
}

func (r *logRouter) CountsQuickly(ctx context.Context, tenant, endpointID string) (bool, error) {
	return route(ctx, r, func(log deliverylog.Reader) (bool, error) { return log.CountsQuickly(ctx, tenant, endpointID) })
}

func (r *logRouter) Events(ctx context.Context, id, tenant string, page storage.Page) (storage.List[*deliverylog.Event], error) {
	return route(ctx, r, func(log deliverylog.Reader) (storage.List[*deliverylog.Event], error) {
		return log.Events(ctx, id, tenant, page)
	})
}

func (r *logRouter) History(ctx context.Context, eventRef string, limit int) (*deliverylog.History, error) {
	return route(ctx, r, func(log deliverylog.Reader) (*deliverylog.History, error) { return log.History(ctx, eventRef, limit) })
}

func (r *logRouter) Publications(ctx context.Context, id, tenant string, limit int) ([]deliverylog.Publication, error) {
	return route(ctx, r, func(log deliverylog.Reader) ([]deliverylog.Publication, error) {
		return log.Publications(ctx, id, tenant, limit)
	})
}

func (r *logRouter) EventTypes(ctx context.Context, tenant string, limit int) ([]string, error) {
	return route(ctx, r, func(log deliverylog.Reader) ([]string, error) { return log.EventTypes(ctx, tenant, limit) })
}

func (r *logRouter) NextTenant(ctx context.Context, after string) (string, error) {
	return route(ctx, r, func(log deliverylog.Reader) (string, error) { return log.NextTenant(ctx, after) })
}

func (r *logRouter) Rollups(ctx context.Context, endpointIDs []string, span time.Duration, since, until time.Time) ([]deliverylog.Rollup, error) {
	return route(ctx, r, func(log deliverylog.Reader) ([]deliverylog.Rollup, error) {
		return log.Rollups(ctx, endpointIDs, span, since, until)
	})
}

func (r *logRouter) EndpointsWithExpressionErrors(ctx context.Context, since time.Time, limit int) ([]string, error) {
	return route(ctx, r, func(log deliverylog.Reader) ([]string, error) {
		return log.EndpointsWithExpressionErrors(ctx, since, limit)
	})
}
