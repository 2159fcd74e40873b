package control

import (
	"context"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

const testEventType = "hookferry.test"

// testLogTimeout is how long a test may take beyond its attempt.
const testLogTimeout = time.Minute

// sampleData says that it is a test, because the raw envelope has no other place for that.
const sampleData = `{"test":true,"message":"This is a test event."}`

// Test sends one sample at once, whatever the endpoint's status, and leaves its health alone. A pull endpoint's is queued instead.
// The sample is the catalogue's example of eventType, or a plain one if that is empty.
// It goes on if the caller leaves, so that the log has the result of every test that was sent.
func (ds *Deliveries) Test(ctx context.Context, tenant, endpointID, eventType string) (*deliverylog.Delivery, error) {
	e, err := ds.endpoints.load(ctx, tenant, endpointID)
	if err != nil {
		return nil, err
	}
	if err := checkNotSuspended(ctx, e.DisabledState); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), e.ProfileIn(ds.profiles).Timeout+testLogTimeout)
	defer cancel()
	test, err := ds.sendTest(ctx, e, eventType)
	if test != nil {
		ds.audit.record(ctx, "endpoint.test", tenant, endpointID)
	}
	return test, err
}

func (ds *Deliveries) sendTest(ctx context.Context, e *endpoint.Endpoint, eventType string) (*deliverylog.Delivery, error) {
	rules := e.ProfileIn(ds.profiles)
	event, err := ds.sample(e.Tenant, eventType, ds.endpoints.payloadVersionOf(e))
	if err != nil {
		return nil, err
	}
	// Neither the raw envelope nor a transform has another place for the mark.
	if e.Transform != "" {
		event.Data, _ = markInPlace(event.GetData()) // A wrapper would break a transform that works on real events.
	} else if rules.Envelope == profile.EnvelopeRaw && !e.Batch.On() {
		event.Data = markAsTest(event.GetData())
	}
	now := event.GetOccurredAt().AsTime()
	d := &hookferryv1.Delivery{Id: ids.Delivery.New(now), EndpointId: e.ID, EventRef: ids.Ref.New(now), Attempt: 1, Event: event}
	state, err := ds.attemptTest(ctx, e, d)
	if err != nil {
		return nil, err
	}
	state.Test = true
	entry := &hookferryv1.LogEntry{EventRef: d.GetEventRef(), Event: event, Deliveries: []*hookferryv1.DeliveryState{state}}
	test := &deliverylog.Delivery{State: state, EventRef: d.GetEventRef(), Event: event}
	if state.GetAttempt() != nil {
		test.Attempts = []*hookferryv1.Attempt{state.GetAttempt()}
	}
	if err := ds.appendToLog(ctx, entry); err != nil {
		return nil, err
	}
	// Only once it is logged, because this puts the whole URL in.
	return test, ds.endpoints.showURLs(ctx, test)
}

// attemptTest returns the state of a test. The plain test event has none of the fields that a transform reads, so it is sent as it
// is if that fails. An example in its place might be taken for a real event, since a transform can drop the mark.
func (ds *Deliveries) attemptTest(ctx context.Context, e *endpoint.Endpoint, d *hookferryv1.Delivery) (*hookferryv1.DeliveryState, error) {
	if e.Kind == endpoint.Pull {
		return ds.pulls.queueTest(ctx, d)
	}
	shaped, shapeErr := payload.Shape(ds.eventTypes.Versions, e, d.GetEvent())
	if shapeErr != nil && d.GetEvent().GetType() != testEventType {
		return payload.Failed(d, shapeErr), nil
	}
	result, err := ds.sendNow(ctx, e, outbound.Request{Delivery: d, Payload: shaped, Profile: e.ProfileIn(ds.profiles), Test: true})
	if err != nil {
		return nil, err
	}
	state := delivery.FinalState(d, result)
	if shapeErr != nil && payload.Reason(shapeErr) == delivery.TransformError {
		state.Error = "the test was sent without the transform, which fails on the plain test event: " + shapeErr.Error()
	}
	return state, nil
}

// sample is the event of a test: the catalogue's example in a payload version, or the plain test event if eventType is empty.
func (ds *Deliveries) sample(tenant, eventType, versionName string) (*hookferryv1.Event, error) {
	now := time.Now().Truncate(time.Millisecond)
	event := &hookferryv1.Event{
		Tenant: tenant, Type: testEventType, Id: ids.Event.New(now), OccurredAt: timestamppb.New(now), Data: []byte(sampleData),
		PayloadVersion: versionName,
	}
	if eventType == "" || eventType == testEventType {
		return event, nil
	}
	t := ds.eventTypes.Catalog.Find(tenant, eventType)
	if t == nil {
		return nil, invalidf("event_type", "%.64q is not in this tenant's catalogue of event types", eventType)
	}
	if _, err := ds.eventTypes.Versions.Resolve(versionName); err != nil {
		return nil, UnavailableError("this replica does not know the endpoint's payload version yet; try again in a moment")
	}
	if event.Type, event.Data = eventType, t.In(versionName).Example; event.Data == nil {
		return nil, invalidf("event_type", "%s has no example to send", eventType)
	}
	return event, nil
}
