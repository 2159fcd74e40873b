package control

import (
	"context"
	"errors"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// RepeatedRequest is a delivery's latest request, for a person to send by hand. The endpoint's login and header values are masked.
type RepeatedRequest struct {
	*hookferryv1.AttemptRequest
	Delivery *deliverylog.Delivery
	// Fresh is set if it was signed just now, for the endpoint as it is now. Otherwise it is the request in the log.
	Fresh bool
}

// RepeatRequest returns a delivery's latest request. It signs it anew only for a principal who could have it signed anyway,
// by a replay. That matters with a key pair, whose private key a partner never sees.
func (ds *Deliveries) RepeatRequest(ctx context.Context, tenant, id string) (RepeatedRequest, error) {
	d, err := ds.Get(ctx, tenant, id)
	if err != nil {
		return RepeatedRequest{}, err
	}
	if d.PayloadRemoved {
		return RepeatedRequest{}, ErrPayloadRemoved
	}
	last := d.State.GetAttempt()
	if last == nil {
		return RepeatedRequest{}, NotFoundError("attempt")
	}
	logged := RepeatedRequest{AttemptRequest: last.GetRequest(), Delivery: d}
	if !seesCredentials(ctx) {
		return logged, nil
	}
	e, err := ds.endpoints.load(ctx, tenant, d.State.GetEndpointId())
	switch {
	case errors.Is(err, noEndpoint):
		return logged, nil
	case err != nil:
		return RepeatedRequest{}, err
	case e.Kind == endpoint.Pull, checkNotSuspended(ctx, e.DisabledState) != nil:
		return logged, nil
	}
	destination, err := ds.openDestination(e)
	if credentialsErrorIn(err) != "" {
		return logged, nil
	} else if err != nil {
		return RepeatedRequest{}, err
	}
	shaped, err := payload.Shape(ds.eventTypes.Versions, e, d.Event)
	if err != nil && d.Event.GetType() != testEventType {
		return logged, nil
	}
	fresh, err := destination.Preview(outbound.Request{
		Delivery: &hookferryv1.Delivery{Id: id, EndpointId: e.ID, Event: d.Event, Attempt: last.GetNumber()},
		Payload:  shaped, Profile: e.ProfileIn(ds.profiles), Test: d.State.GetTest(), Batched: e.Batch.On(),
	})
	return RepeatedRequest{AttemptRequest: fresh, Delivery: d, Fresh: true}, err
}
