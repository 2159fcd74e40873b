package control

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// probeCandidates is how many missed deliveries the probes rotate through, so that one event that the endpoint always rejects does not
// keep it disabled.
const probeCandidates = 10

const errNetworkOutage = UnavailableError(
	"our own DNS resolver or egress proxy is down, or we have no socket free, which is no fault of the endpoint; try again")

// Probe makes one attempt at a disabled endpoint, and reports whether it was delivered. It replays something
// that the endpoint has missed, because a receiver may refuse a sample of a type that it does not know.
func (ds *Deliveries) Probe(ctx context.Context, e *endpoint.Endpoint, since time.Time, turn int) (bool, error) {
	if e.Ordered {
		return ds.probeInOrder(ctx, e, turn)
	}
	filter := (&controldb.Recovery{Tenant: e.Tenant, EndpointID: e.ID, Since: since, Automatic: true}).Missed()
	missed, err := ds.deliveryLog.List(ctx, filter, storage.Page{Limit: probeCandidates})
	if err != nil {
		return false, err
	}
	// The log shows a cancellation only once its repair has reached the delivery.
	cancellations, err := ds.cancellations.All(ctx)
	if err != nil {
		return false, err
	}
	missed.Items = slices.DeleteFunc(missed.Items, func(d *deliverylog.Delivery) bool { return cancellations.Cover(d.NextAttempt()) })
	for i := range missed.Items {
		original := missed.Items[(turn+i)%len(missed.Items)]
		if original.Event.Data, err = ds.deliveryLog.Payload(ctx, original.EventRef); errors.Is(err, deliverylog.ErrPayloadRemoved) {
			continue
		} else if err != nil {
			return false, err
		}
		// An event that the transform fails on would say nothing about the receiver.
		if shaped, err := payload.Shape(ds.eventTypes.Versions, e, original.Event); err == nil {
			return ds.probeWithReplay(ctx, e, original, shaped)
		}
		original.Event.Data = nil
	}
	return ds.probeWithTest(ctx, e)
}

func (ds *Deliveries) probeWithReplay(ctx context.Context, e *endpoint.Endpoint, original *deliverylog.Delivery, shaped payload.Payload) (bool, error) {
	replay := delivery.NewReplay(ids.Delivery.New(time.Now()), original.State, original.EventRef, original.Event)
	result, err := ds.sendNow(ctx, e, outbound.Request{Delivery: replay.Delivery, Payload: shaped, Profile: e.ProfileIn(ds.profiles)})
	if err != nil {
		return false, err
	}
	// Log the final state instead of the pending one, because no record waits in Kafka.
	replay.Entry.Deliveries[1] = delivery.FinalState(replay.Delivery, result)
	return result.Verdict == profile.Delivered, ds.appendToLog(ctx, replay.Entry)
}

func (ds *Deliveries) probeWithTest(ctx context.Context, e *endpoint.Endpoint) (bool, error) {
	test, err := ds.sendTest(ctx, e, "")
	return err == nil && test.State.GetStatus() == delivery.Delivered, err
}

// sendNow makes an attempt from this process, bypassing Kafka and the senders.
func (ds *Deliveries) sendNow(ctx context.Context, e *endpoint.Endpoint, request outbound.Request) (delivery.Result, error) {
	destination, err := ds.openDestination(e)
	if err != nil {
		return delivery.Result{}, err
	}
	request.Batched = e.Batch.On()
	result, err := destination.Send(ctx, request)
	if errors.Is(err, egress.ErrResolver) || errors.Is(err, egress.ErrProxy) || egress.IsExhaustion(err) {
		err = errors.Join(errNetworkOutage, err)
	}
	return result, err
}

func (ds *Deliveries) openDestination(e *endpoint.Endpoint) (outbound.Destination, error) {
	opened, err := ds.endpoints.open(e)
	if err != nil {
		return nil, err
	}
	return ds.outbound.Open(opened)
}
