package portal

import (
	"errors"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/web"
)

// troubleshooting is the part of an endpoint's page that takes a partner through an outage: cause, test and replay.
type troubleshooting struct {
	recoverySteps
	// Cause is the latest failed attempt, if the endpoint is failing or disabled.
	Cause *web.AttemptView
	// Test is the test that was just sent.
	Test *deliveryView
}

// sentTest returns the test that the URL names, or nil.
func (req *request) sentTest(e *control.Endpoint) (*deliveryView, error) {
	test, err := req.Control.Deliveries.Get(req.ctx, e.Tenant, req.query("test"))
	if _, isMissing := errors.AsType[control.NotFoundError](err); isMissing {
		return nil, nil
	}
	// A page that was left open may name a test from before the outage.
	if err != nil || !test.State.GetTest() || test.State.GetEndpointId() != e.ID || test.CreatedAt().Before(e.Health.DisabledAt) {
		return nil, err
	}
	return new(req.viewDelivery(test, e)), nil
}

// latestFailure queries each status separately, so that a backlog of new deliveries does not hide the failed attempt.
func (req *request) latestFailure(e *control.Endpoint) (latest *web.AttemptView, err error) {
	for _, status := range []delivery.Status{delivery.Pending, delivery.Failed} {
		filter := deliverylog.Filter{Tenant: e.Tenant, EndpointID: e.ID, Statuses: []delivery.Status{status}, NotReplayed: true}
		list, err := req.Control.Deliveries.List(req.ctx, filter, storage.Page{Limit: pageRows})
		if err != nil {
			return nil, err
		}
		if status == delivery.Pending && list.Next != "" {
			// In a backlog, only the oldest deliveries have been attempted.
			oldest, err := req.Control.Deliveries.Oldest(req.ctx, filter, pageRows)
			if err != nil {
				return nil, err
			}
			list.Items = append(list.Items, oldest...)
		}
		for _, d := range list.Items {
			if attempt := req.viewDelivery(d, e).Last; attempt != nil && (latest == nil || attempt.At().After(latest.At())) {
				latest = attempt
			}
		}
	}
	return latest, nil
}
