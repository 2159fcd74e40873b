package delivery_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

var (
	noon    = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	ended   = noon.Add(3*time.Second + time.Nanosecond)
	localoy = profile.Builtin().Default()
)

func atAttempt(number int32) *hookferryv1.Delivery {
	return &hookferryv1.Delivery{
		Id: ids.Delivery.New(noon), EndpointId: "ep_1", EventRef: "ref", ReplayOf: "dlv_original", Attempt: number,
		Event: &hookferryv1.Event{Tenant: "acme", Type: "order.paid", Id: "order-1", Data: []byte(`{}`)},
	}
}

// summary is the status and the reason, as users see them.
func summary(state *hookferryv1.DeliveryState) [2]string {
	return [2]string{delivery.StatusName(state.GetStatus()), delivery.ReasonName(state.GetReason())}
}

func TestAttemptsThatEndADelivery(t *testing.T) {
	for name, test := range map[string]struct {
		number  int32
		verdict profile.Verdict
		kind    hookferryv1.AttemptError
		want    [2]string
	}{
		"success":                  {1, profile.Delivered, 0, [2]string{"delivered", ""}},
		"success at the last":      {6, profile.Delivered, 0, [2]string{"delivered", ""}},
		"status not retried":       {1, profile.Fail, 0, [2]string{"failed", "not_retryable"}},
		"address refused":          {2, profile.Fail, hookferryv1.AttemptError_ATTEMPT_ERROR_ADDRESS_REFUSED, [2]string{"failed", "address_refused"}},
		"last attempt":             {6, profile.Retry, 0, [2]string{"failed", "attempts_exhausted"}},
		"schedule since shortened": {9, profile.Retry, 0, [2]string{"failed", "attempts_exhausted"}},
	} {
		t.Run(name, func(t *testing.T) {
			attempt := &hookferryv1.Attempt{Number: test.number, ErrorKind: test.kind}
			step := delivery.DecideRetry(atAttempt(test.number), localoy, delivery.Result{Attempt: attempt, Verdict: test.verdict, EndedAt: ended})
			assert.Equal(t, test.want, summary(step.State))
			assert.Equal(t, test.number, step.State.GetAttemptCount())
			assert.Same(t, attempt, step.State.GetAttempt())
			assert.Nil(t, step.State.GetNextAttemptAt())
			assert.Nil(t, step.Retry)
		})
	}
}

func TestARetryIsTheSameDeliveryDueAfterTheAttemptEnded(t *testing.T) {
	d := atAttempt(2)
	step := delivery.DecideRetry(d, localoy, delivery.Result{Verdict: profile.Retry, EndedAt: ended})

	want := proto.CloneOf(d)
	want.Attempt, want.DueAt = 3, timestamppb.New(ended.Add(20*time.Second))
	assert.True(t, proto.Equal(want, step.Retry), "got %v", step.Retry)
	assert.Equal(t, 20*time.Second, step.Delay)
	assert.Equal(t, [2]string{"pending", ""}, summary(step.State))
	assert.Equal(t, want.GetDueAt().AsTime(), step.State.GetNextAttemptAt().AsTime())
}

func TestAHoldShowsInTheLogButKeepsTheDelayTopicInOrder(t *testing.T) {
	for hold, shown := range map[time.Duration]time.Duration{time.Second: 10 * time.Second, time.Hour: time.Hour} {
		step := delivery.DecideRetry(atAttempt(1), localoy, delivery.Result{Verdict: profile.Retry, EndedAt: ended, RetryAfter: hold})
		assert.Equal(t, ended.Add(shown), step.State.GetNextAttemptAt().AsTime())
		assert.Equal(t, ended.Add(10*time.Second), step.Retry.GetDueAt().AsTime())
	}
}

func TestWithholdingUsesNoAttempt(t *testing.T) {
	for _, test := range []struct {
		number int32
		reason hookferryv1.DeliveryReason
		want   [2]string
	}{
		{1, delivery.EndpointDisabled, [2]string{"skipped", "endpoint_disabled"}},
		{3, delivery.EndpointDisabled, [2]string{"failed", "endpoint_disabled"}},
		{1, delivery.EndpointDeleted, [2]string{"failed", "endpoint_deleted"}},
	} {
		step := delivery.EndWithoutAttempt(atAttempt(test.number), test.reason)
		assert.Equal(t, test.want, summary(step.State))
		assert.Equal(t, test.number-1, step.State.GetAttemptCount())
		assert.Nil(t, step.Retry)
	}
}

func TestAQueuedDeliveryIsLoggedWithoutItsPayload(t *testing.T) {
	d := atAttempt(1)
	got := delivery.LogEntry(d, delivery.Queued(d))
	assert.True(t, proto.Equal(&hookferryv1.LogEntry{
		EventRef: "ref",
		Event:    &hookferryv1.Event{Tenant: "acme", Type: "order.paid", Id: "order-1"},
		Deliveries: []*hookferryv1.DeliveryState{{
			Id: d.GetId(), EndpointId: "ep_1", ReplayOf: "dlv_original", Status: delivery.Pending, NextAttemptAt: timestamppb.New(noon),
		}},
	}, got), "got %v", got)
}

func TestNames(t *testing.T) {
	for _, name := range []string{"pending", "delivered", "failed", "skipped"} {
		status, ok := delivery.ParseStatus(name)
		require.True(t, ok, name)
		assert.Equal(t, name, delivery.StatusName(status))
	}
	for _, name := range []string{"", "unspecified", "sent"} {
		_, ok := delivery.ParseStatus(name)
		assert.False(t, ok, name)
	}
	assert.Equal(t, "address_refused", delivery.ErrorName(hookferryv1.AttemptError_ATTEMPT_ERROR_ADDRESS_REFUSED))
	assert.Empty(t, delivery.ErrorName(hookferryv1.AttemptError_ATTEMPT_ERROR_UNSPECIFIED))
}
