package store_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

const (
	pending   = hookferryv1.DeliveryStatus_DELIVERY_STATUS_PENDING
	skipped   = hookferryv1.DeliveryStatus_DELIVERY_STATUS_SKIPPED
	failed    = hookferryv1.DeliveryStatus_DELIVERY_STATUS_FAILED
	delivered = hookferryv1.DeliveryStatus_DELIVERY_STATUS_DELIVERED

	day = 24 * time.Hour
)

var (
	noon         = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	someEndpoint = ids.Endpoint.New(noon)
)

// onEveryDialect runs test on an empty store of each kind.
func onEveryDialect(t *testing.T, test func(*testing.T, *store.Store)) {
	t.Helper()
	for name, open := range storetest.Dialects {
		t.Run(name, func(t *testing.T) { test(t, open(t)) })
	}
}

// logged is an event, from which a test makes log entries.
type logged struct {
	*hookferryv1.Event
	ref string
}

func newEvent(tenant string, at time.Time) logged {
	return logged{ref: ids.Ref.New(at), Event: &hookferryv1.Event{
		Tenant: tenant, Type: "order.paid", Id: ids.Event.New(at), OccurredAt: timestamppb.New(at), Data: []byte(`{}`),
	}}
}

// first is the entry that carries the payload.
func (e logged) first(states ...*hookferryv1.DeliveryState) *hookferryv1.LogEntry {
	return &hookferryv1.LogEntry{EventRef: e.ref, Event: e.Event, Deliveries: states}
}

func (e logged) update(states ...*hookferryv1.DeliveryState) *hookferryv1.LogEntry {
	return &hookferryv1.LogEntry{EventRef: e.ref, Event: &hookferryv1.Event{Tenant: e.Tenant, Type: e.Type, Id: e.Id}, Deliveries: states}
}

func newState(at time.Time, status hookferryv1.DeliveryStatus) *hookferryv1.DeliveryState {
	return &hookferryv1.DeliveryState{Id: ids.Delivery.New(at), EndpointId: someEndpoint, Status: status}
}

// attempted is the state of the same delivery after an attempt.
func attempted(of *hookferryv1.DeliveryState, number int32, status hookferryv1.DeliveryStatus) *hookferryv1.DeliveryState {
	answer := int32(500)
	if status == delivered {
		answer = 200
	}
	return &hookferryv1.DeliveryState{
		Id: of.GetId(), EndpointId: of.GetEndpointId(), Status: status, AttemptCount: number,
		Attempt: &hookferryv1.Attempt{Number: number, Response: &hookferryv1.AttemptResponse{Status: answer}},
	}
}

func project(t *testing.T, s *store.Store, entries ...*hookferryv1.LogEntry) {
	t.Helper()
	require.NoError(t, s.Project(t.Context(), entries))
}

func read(t *testing.T, s *store.Store, tenant, id string) *store.Delivery {
	t.Helper()
	d, err := s.Delivery(t.Context(), tenant, id)
	require.NoError(t, err)
	return d
}

// testOrProperty is a *testing.T or a *rapid.T.
type testOrProperty interface {
	require.TestingT
	Helper()
	Context() context.Context
}

// listAll follows the pages to the end, and returns the deliveries' ids.
func listAll(t testOrProperty, s *store.Store, filter store.DeliveryFilter, limit int) []string {
	t.Helper()
	var found []string
	for page := (store.Page{Limit: limit}); ; {
		list, err := s.Deliveries(t.Context(), filter, page)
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

func requireSame(t require.TestingT, want, got proto.Message) {
	require.Truef(t, proto.Equal(want, got), "want %v\n got %v", want, got)
}
