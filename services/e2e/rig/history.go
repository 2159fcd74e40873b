package rig

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

// Store opens the system's database, to set up what the API cannot, such as old deliveries or a million rows.
func (s *System) Store(tb testing.TB) *store.Store {
	tb.Helper()
	var opened *store.Store
	var err error
	if url := s.Flag("--database-url"); url != "" {
		opened, err = store.OpenPostgres(func() string { return url })
	} else {
		opened, err = store.OpenSQLite(s.sqlitePath(), false)
	}
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, opened.Close()) })
	if url := s.Flag("--clickhouse-url"); url != "" {
		clickHouse, err := store.OpenClickHouse(func() string { return url }, tlsdial.Files{})
		require.NoError(tb, err)
		opened.UseClickHouse(clickHouse)
	}
	return opened
}

// PastDelivery is a made-up delivery, with its own event, for Record. It has one attempt unless it was skipped.
type PastDelivery struct {
	Endpoint      Endpoint
	Type, EventID string
	Data          string
	SearchKeys    []string
	At            time.Time
	Status        delivery.Status
	// Reason applies to a failed delivery. The default is not_retryable.
	Reason delivery.Reason
	Took   time.Duration
}

// Record writes deliveries straight into the tenant's log, and returns their ids.
func (t *Tenant) Record(database *store.Store, history ...PastDelivery) []string {
	t.tb.Helper()
	entries, deliveryIDs := make([]*hookferryv1.LogEntry, len(history)), make([]string, len(history))
	for i, p := range history {
		entries[i] = p.Entry(t.Name)
		deliveryIDs[i] = entries[i].GetDeliveries()[0].GetId()
	}
	require.NoError(t.tb, database.Log.Project(t.tb.Context(), entries))
	return deliveryIDs
}

// Entry is the delivery and its event, as the log topic would have them.
func (p PastDelivery) Entry(tenant string) *hookferryv1.LogEntry {
	// As in fan-out, both ids come from one sequence number. ClickHouse stores such a delivery in fewer rows.
	sequence := rand.Int64()
	return &hookferryv1.LogEntry{
		EventRef: ids.Ref.Derive(p.At, sequence), Deliveries: []*hookferryv1.DeliveryState{p.state(ids.Delivery.Derive(p.At, sequence))},
		Event: &hookferryv1.Event{
			Tenant: tenant, Type: cmp.Or(p.Type, "order.paid"), Id: cmp.Or(p.EventID, ids.Event.New(p.At)),
			OccurredAt: timestamppb.New(p.At), Data: []byte(cmp.Or(p.Data, `{"total":1999}`)), SearchKeys: p.SearchKeys,
		},
	}
}

func (p PastDelivery) state(id string) *hookferryv1.DeliveryState {
	state := &hookferryv1.DeliveryState{Id: id, EndpointId: p.Endpoint.ID, Status: p.Status}
	switch p.Status {
	case delivery.Skipped:
		state.Reason = delivery.EndpointDisabled
	case delivery.Pending:
		state.Attempt, state.NextAttemptAt = p.attempt(http.StatusServiceUnavailable), timestamppb.New(time.Now().Add(5*time.Minute))
	case delivery.Failed:
		state.Attempt, state.Reason = p.attempt(http.StatusBadRequest), cmp.Or(p.Reason, delivery.NotRetryable)
	default:
		state.Attempt = p.attempt(http.StatusOK)
	}
	state.AttemptCount = state.GetAttempt().GetNumber()
	return state
}

func (p PastDelivery) attempt(status int) *hookferryv1.Attempt {
	attempt := &hookferryv1.Attempt{
		Number: 1, StartedAt: timestamppb.New(p.At), DurationMs: p.Took.Milliseconds(),
		Request:  &hookferryv1.AttemptRequest{Url: p.Endpoint.URL, Headers: []*hookferryv1.Header{{Name: "Content-Type", Value: "application/json"}}},
		Response: &hookferryv1.AttemptResponse{Status: int32(status), Body: http.StatusText(status)},
	}
	if status != http.StatusOK {
		attempt.ErrorKind, attempt.Error = hookferryv1.AttemptError_ATTEMPT_ERROR_STATUS, fmt.Sprintf("The endpoint answered %d.", status)
	}
	return attempt
}
