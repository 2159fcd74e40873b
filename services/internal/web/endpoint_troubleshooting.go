package web

import (
	"context"
	"errors"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// Troubleshooting is the part of an endpoint's page that leads through an outage: cause, test and replay.
type Troubleshooting struct {
	RecoverySteps
	// Cause is the latest failed attempt, if the endpoint is failing or disabled.
	Cause *AttemptView
	// Test is the test that was just sent.
	Test *DeliveryView
}

// sentTest returns the test that the URL names, or nil.
func (v Viewer) sentTest(ctx context.Context, e *control.Endpoint) (*DeliveryView, error) {
	test, err := v.Control.Deliveries.Get(ctx, e.Tenant, v.query("test"))
	if _, isMissing := errors.AsType[control.NotFoundError](err); isMissing {
		return nil, nil
	}
	// A page that was left open may name a test from before the outage.
	if err != nil || !test.State.GetTest() || test.State.GetEndpointId() != e.ID || test.CreatedAt().Before(e.Health.DisabledAt) {
		return nil, err
	}
	return new(v.Delivery(test, e)), nil
}

// latestFailure queries each status separately, so that a backlog of new deliveries does not hide the failed attempt.
func (v Viewer) latestFailure(ctx context.Context, e *control.Endpoint) (latest *AttemptView, err error) {
	for _, status := range []delivery.Status{delivery.Pending, delivery.Failed} {
		filter := deliverylog.Filter{Tenant: e.Tenant, EndpointID: e.ID, Statuses: []delivery.Status{status}, NotReplayed: true}
		list, err := v.Control.Deliveries.List(ctx, filter, storage.Page{Limit: PageRows})
		if err != nil {
			return nil, err
		}
		if status == delivery.Pending && list.Next != "" {
			// In a backlog, only the oldest deliveries have been attempted.
			oldest, err := v.Control.Deliveries.Oldest(ctx, filter, PageRows)
			if err != nil {
				return nil, err
			}
			list.Items = append(list.Items, oldest...)
		}
		for _, d := range list.Items {
			if attempt := v.Delivery(d, e).Last; attempt != nil && (latest == nil || attempt.At().After(latest.At())) {
				latest = attempt
			}
		}
	}
	return latest, nil
}
