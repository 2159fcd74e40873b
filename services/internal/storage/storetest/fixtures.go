package storetest

import (
	"context"
	"flag"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

// Short names for tests.
const (
	Pending   = delivery.Pending
	Skipped   = delivery.Skipped
	Failed    = delivery.Failed
	Delivered = delivery.Delivered

	Day = 24 * time.Hour
	// Retention is the default retention.
	Retention = 30 * Day
	// MoreThanAChunk is more rows than one statement changes.
	MoreThanAChunk = 1100
)

// Fixed values for tests.
var (
	Noon         = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	SomeEndpoint = ids.Endpoint.New(Noon)
)

// OnEveryDialect runs test on an empty store of each kind.
func OnEveryDialect(t *testing.T, test func(*testing.T, *store.Store)) {
	t.Helper()
	for name, open := range Dialects {
		t.Run(name, func(t *testing.T) { test(t, open(t)) })
	}
}

// Event is an event, from which a test makes log entries.
type Event struct {
	*hookferryv1.Event
	Ref string
}

// NewEvent makes an event with a new id and ref.
func NewEvent(tenant string, at time.Time) Event {
	return Event{Ref: ids.Ref.New(at), Event: &hookferryv1.Event{
		Tenant: tenant, Type: "order.paid", Id: ids.Event.New(at), OccurredAt: timestamppb.New(at), Data: []byte(`{}`),
	}}
}

// First is the entry that carries the payload.
func (e Event) First(states ...*hookferryv1.DeliveryState) *hookferryv1.LogEntry {
	return &hookferryv1.LogEntry{EventRef: e.Ref, Event: e.Event, Deliveries: states}
}

// Update is a later entry, which has no payload.
func (e Event) Update(states ...*hookferryv1.DeliveryState) *hookferryv1.LogEntry {
	return &hookferryv1.LogEntry{EventRef: e.Ref, Event: &hookferryv1.Event{Tenant: e.Tenant, Type: e.Type, Id: e.Id}, Deliveries: states}
}

// NewState is the state of a new delivery to SomeEndpoint.
func NewState(at time.Time, status delivery.Status) *hookferryv1.DeliveryState {
	return &hookferryv1.DeliveryState{Id: ids.Delivery.New(at), EndpointId: SomeEndpoint, Status: status}
}

// Attempted is the state of the same delivery after an attempt.
func Attempted(of *hookferryv1.DeliveryState, number int32, status delivery.Status) *hookferryv1.DeliveryState {
	httpStatus := int32(500)
	if status == Delivered {
		httpStatus = 200
	}
	return &hookferryv1.DeliveryState{
		Id: of.GetId(), EndpointId: of.GetEndpointId(), Status: status, AttemptCount: number,
		Attempt: &hookferryv1.Attempt{Number: number, Response: &hookferryv1.AttemptResponse{Status: httpStatus}},
	}
}

// Project writes entries to the log.
func Project(t *testing.T, log deliverylog.Log, entries ...*hookferryv1.LogEntry) {
	t.Helper()
	require.NoError(t, log.Project(t.Context(), entries))
}

// ReadDelivery fails the test unless the log has the delivery.
func ReadDelivery(t *testing.T, log deliverylog.Log, tenant, id string) *deliverylog.Delivery {
	t.Helper()
	d, err := log.Get(t.Context(), tenant, id)
	require.NoError(t, err)
	return d
}

// testOrProperty is a *testing.T or a *rapid.T.
type testOrProperty interface {
	require.TestingT
	Helper()
	Context() context.Context
}

// ListAll follows the pages to the end, and returns the deliveries' ids.
func ListAll(t testOrProperty, log deliverylog.Log, filter deliverylog.Filter, limit int) []string {
	t.Helper()
	var found []string
	for page := (storage.Page{Limit: limit}); ; {
		list, err := log.List(t.Context(), filter, page)
		require.NoError(t, err)
		for _, d := range list.Items {
			found = append(found, d.State.GetId())
		}
		if list.Next == "" {
			return found
		}
		require.Len(t, list.Items, limit, "only the last page may be short")
		page.Before = list.Next
	}
}

// RequireSame fails the test unless two messages are equal.
func RequireSame(t require.TestingT, want, got proto.Message) {
	require.Truef(t, proto.Equal(want, got), "want %v\n got %v", want, got)
}

// OfType is the entry of an event with one delivery.
func OfType(eventType, endpointID string, at time.Time, status delivery.Status) *hookferryv1.LogEntry {
	e, state := NewEvent("acme", at), NewState(at, status)
	e.Type, state.EndpointId = eventType, endpointID
	return e.First(state)
}

// NewEndpoint has every setting filled in.
func NewEndpoint(tenant string, at time.Time) *endpoint.Endpoint {
	return &endpoint.Endpoint{
		ID: ids.Endpoint.New(at), Tenant: tenant, Description: "Bestellungen für 🛒", Profile: "nexor", MaxConcurrency: 7,
		EventTypes:    endpoint.Subscription{"order.*", "refund.made"},
		Credentials:   credentials.Sealed{KeyID: "key1", Box: []byte{0, 0xff, 1}},
		DisabledState: endpoint.DisabledState{Epoch: Noon.UnixMilli(), DisabledReason: endpoint.Manual, DisabledAt: Noon},
	}
}

// AddEndpoint stores e, however many endpoints its tenant has.
func AddEndpoint(ctx context.Context, endpoints *controldb.Endpoints, e *endpoint.Endpoint) error {
	return endpoints.Batch(ctx, false, func(b *controldb.EndpointBatch) error { return b.Create(ctx, e, math.MaxInt) })
}

// CreateEndpoint stores a new endpoint.
func CreateEndpoint(t *testing.T, s *store.Store, tenant string, at time.Time) *endpoint.Endpoint {
	t.Helper()
	e := NewEndpoint(tenant, at)
	require.NoError(t, AddEndpoint(t.Context(), s.Endpoints, e))
	return e
}

// DeleteEndpoint replaces an endpoint with its tombstone.
func DeleteEndpoint(t *testing.T, s *store.Store, e *endpoint.Endpoint, at time.Time) {
	t.Helper()
	_, err := s.Endpoints.Update(t.Context(), e.Tenant, e.ID, func(e *endpoint.Endpoint) error {
		e.DeletedAt, e.Credentials = at, credentials.Sealed{}
		return nil
	})
	require.NoError(t, err)
}

// OtherEngines opens each delivery log that is not in SQL. The integration tag adds ClickHouse.
var OtherEngines = map[string]func(testing.TB) deliverylog.Log{}

// OnEveryEngine runs test on an empty delivery log of each kind.
func OnEveryEngine(t *testing.T, test func(*testing.T, deliverylog.Log)) {
	t.Helper()
	OnEveryDialect(t, func(t *testing.T, s *store.Store) { test(t, s.Log) })
	for name, open := range OtherEngines {
		t.Run(name, func(t *testing.T) {
			FewerChecks(t)
			test(t, open(t))
		})
	}
}

// FewerChecks shortens a property test, since a write to ClickHouse costs far more than one to SQL. Another -rapid.checks is left alone.
func FewerChecks(t *testing.T) {
	if checks := flag.Lookup("rapid.checks"); checks != nil && checks.Value.String() == checks.DefValue {
		require.NoError(t, checks.Value.Set("15"))
		t.Cleanup(func() { require.NoError(t, checks.Value.Set(checks.DefValue)) })
	}
}
