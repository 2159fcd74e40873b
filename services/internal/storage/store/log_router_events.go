package store

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

func (r *logRouter) FindEvents(ctx context.Context, terms []string, filter deliverylog.EventFilter, page storage.Page) (storage.List[*deliverylog.Event], error) {
	return route(ctx, r, func(log deliverylog.Reader) (storage.List[*deliverylog.Event], error) {
		return log.FindEvents(ctx, terms, filter, page)
	})
}

func (r *logRouter) GrepEvents(
	ctx context.Context, text deliverylog.Text, filter deliverylog.EventFilter, page storage.Page, stop time.Time,
) (storage.Scanned[*deliverylog.Event], error) {
	return route(ctx, r, func(log deliverylog.Reader) (storage.Scanned[*deliverylog.Event], error) {
		return log.GrepEvents(ctx, text, filter, page, stop)
	})
}

func (r *logRouter) AddDeliveries(ctx context.Context, events []*deliverylog.Event) error {
	_, err := route(ctx, r, func(log deliverylog.Reader) (struct{}, error) { return struct{}{}, log.AddDeliveries(ctx, events) })
	return err
}

func (r *logRouter) Outcomes(ctx context.Context, events []*deliverylog.Event) (map[string]deliverylog.Outcome, error) {
	return route(ctx, r, func(log deliverylog.Reader) (map[string]deliverylog.Outcome, error) { return log.Outcomes(ctx, events) })
}
