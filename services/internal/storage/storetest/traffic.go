package storetest

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// Traffic makes the entries that fan-out and the sender log for healthy endpoints, one for each tenant.
type Traffic struct {
	random      *rand.Rand
	endpointIDs []string
	offset      int64
}

// NewTraffic has the tenants tenant-0, tenant-1 and so on.
func NewTraffic(tenants int) *Traffic {
	t := &Traffic{random: rand.New(rand.NewPCG(1, 1))} //nolint:gosec // It makes test data.
	for range tenants {
		t.endpointIDs = append(t.endpointIDs, ids.Endpoint.New(Noon))
	}
	return t
}

// Next returns the two entries of an Order that is delivered at once.
func (t *Traffic) Next(at time.Time) (queued, delivered *hookferryv1.LogEntry) {
	tenant := t.random.IntN(len(t.endpointIDs))
	e, state := NewEvent(fmt.Sprint("tenant-", tenant), at.Truncate(time.Millisecond)), NewState(at, Pending)
	t.offset++
	e.Ref, e.Id, state.Id = ids.Ref.Derive(at, t.offset), ids.Event.Derive(at, t.offset), ids.Delivery.Derive(at, t.offset)
	e.Data, state.EndpointId, state.NextAttemptAt = Order(t.random), t.endpointIDs[tenant], e.GetOccurredAt()
	done := Attempted(state, 1, Delivered)
	done.Attempt = t.attempt(e, state.GetId(), at)
	return e.First(state), e.Update(done)
}

// attempt is as the default profile makes it.
func (t *Traffic) attempt(e Event, deliveryID string, at time.Time) *hookferryv1.Attempt {
	r := t.random
	signature := fmt.Sprintf("t=%d,v1=%016x%016x%016x%016x", at.Unix(), r.Uint64(), r.Uint64(), r.Uint64(), r.Uint64())
	return &hookferryv1.Attempt{
		Number: 1, StartedAt: timestamppb.New(at.Add(time.Duration(r.IntN(1e7)))), DurationMs: r.Int64N(100),
		Request: &hookferryv1.AttemptRequest{
			Url: "http://127.0.0.1:40123/********", UrlFingerprint: []byte{0x9c, 0x31, 0xe7, 0x08, 0x5a, 0xd2, 0xbb, 0x46},
			Headers: []*hookferryv1.Header{
				{Name: "Content-Type", Value: "application/json"},
				{Name: "X-Localoy-Event-Id", Value: e.GetId()},
				{Name: "X-Localoy-Event-Type", Value: e.GetType()},
				{Name: "X-Localoy-Delivery-Id", Value: deliveryID},
				{Name: "X-Localoy-Delivery-Attempt", Value: "1"},
				{Name: "X-Localoy-Signature", Value: signature},
				{Name: "User-Agent", Value: "Hookferry"},
				{Name: "Accept", Value: "*/*"},
			},
			BodyPrefix: fmt.Appendf(nil, `{"id":%q,"type":%q,"occurredAt":%q,"data":`, e.GetId(), e.GetType(), e.GetOccurredAt().AsTime().Format(time.RFC3339Nano)),
			BodySuffix: []byte("}"),
		},
		Response: &hookferryv1.AttemptResponse{
			Status:  http.StatusOK,
			Headers: []*hookferryv1.Header{{Name: "Content-Length", Value: "0"}, {Name: "Date", Value: at.UTC().Format(http.TimeFormat)}},
		},
	}
}

// WithBodies gives a state's attempt an envelope and a response's body.
func WithBodies(state *hookferryv1.DeliveryState, response string) *hookferryv1.DeliveryState {
	state.Attempt.Request = &hookferryv1.AttemptRequest{
		Url: "https://example.com", Headers: []*hookferryv1.Header{{Name: "X-Delivery-Id", Value: state.GetId()}},
		BodyPrefix: []byte(`{"data":`), BodySuffix: []byte("}"),
	}
	state.Attempt.Response.Body = response
	return state
}
