package sender

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

// numbered is an event's data. N counts within its key.
type numbered struct {
	Key string
	N   int
}

// receiver is an endpoint that reads single events and batches, and notes what it accepts.
type receiver struct {
	h  *harness
	id string

	mu sync.Mutex
	// answer gives the status for a request, and how long it takes.
	answer   func([]numbered) (int, time.Duration)
	requests []received
	// accepted has each key's numbers, in the order in which they were first accepted.
	accepted  map[string][]int
	published map[string]int
}

type received struct {
	events []numbered
	bytes  int
	at     time.Time
}

func acceptAll([]numbered) (int, time.Duration) { return http.StatusOK, time.Millisecond }

// refusing answers with status to each request that has one of the events.
func refusing(status int, bad ...numbered) func([]numbered) (int, time.Duration) {
	return func(events []numbered) (int, time.Duration) {
		if slices.ContainsFunc(events, func(e numbered) bool { return slices.Contains(bad, e) }) {
			return status, time.Millisecond
		}
		return acceptAll(events)
	}
}

func ordered(e *endpoint.Endpoint) { e.Ordered = true }

func batched(maxEvents int) func(*endpoint.Endpoint) {
	return func(e *endpoint.Endpoint) {
		e.Batch = endpoint.Batch{MaxEvents: maxEvents, MaxWait: time.Second, MaxBytes: 1 << 20}
	}
}

func (h *harness) receiver(settings ...func(*endpoint.Endpoint)) *receiver {
	r := &receiver{h: h, answer: acceptAll, accepted: map[string][]int{}, published: map[string]int{}}
	r.id = h.endpoint(r.respond)
	for _, change := range settings {
		h.edit(r.id, change)
	}
	return r
}

func (r *receiver) respond(ctx context.Context) (int, error) {
	body, _ := ctx.Value(requestBody{}).([]byte)
	array := body
	if !bytes.HasPrefix(body, []byte("[")) {
		array = fmt.Appendf(nil, "[%s]", body)
	}
	var envelopes []struct{ Data numbered }
	if err := json.Unmarshal(array, &envelopes); err != nil {
		r.h.t.Errorf("the body is not JSON: %v", err)
	}
	var events []numbered
	for _, envelope := range envelopes {
		events = append(events, envelope.Data)
	}
	r.mu.Lock()
	status, delay := r.answer(events)
	r.requests = append(r.requests, received{events, len(body), time.Now()})
	r.mu.Unlock()
	if _, err := respondAfter(delay, status)(ctx); err != nil {
		return 0, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, e := range events {
		if status == http.StatusOK && !slices.Contains(r.accepted[e.Key], e.N) {
			r.accepted[e.Key] = append(r.accepted[e.Key], e.N)
		}
	}
	return status, nil
}

func (r *receiver) setAnswer(answer func([]numbered) (int, time.Duration)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
}

// events makes the next rounds of events, with one for each key in a round, as fan-out would.
func (r *receiver) events(rounds int, keys ...string) (deliveries []*hookferryv1.Delivery) {
	e, err := r.h.config.Endpoints.Get(r.h.t.Context(), "acme", r.id)
	assert.NoError(r.h.t, err)
	for range rounds {
		for _, key := range keys {
			d := newDeliveries(r.id, 1, 1)[0]
			d.Ordered, d.Event.OrderingKey, d.Event.Data = e.Ordered, key, fmt.Appendf(nil, `{"Key":%q,"N":%d}`, key, r.published[key])
			r.published[key]++
			deliveries = append(deliveries, d)
		}
	}
	return deliveries
}

func (r *receiver) publish(rounds int, keys ...string) []string {
	return r.h.queue(r.events(rounds, keys...)...)
}

func (r *receiver) got(key string) []int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.accepted[key])
}

func (r *receiver) received() []received {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.requests)
}

// sizes is how many events each request had.
func (r *receiver) sizes() (sizes []int) {
	for _, request := range r.received() {
		sizes = append(sizes, len(request.events))
	}
	return sizes
}

func (r *receiver) assertAllInOrder() {
	r.h.t.Helper()
	for key, count := range r.published {
		assert.Equal(r.h.t, upTo(count), r.got(key), key)
	}
}

func upTo(count int) (numbers []int) {
	for n := range count {
		numbers = append(numbers, n)
	}
	return numbers
}

func keyNames(count int) (names []string) {
	for n := range count {
		names = append(names, fmt.Sprint("key-", n))
	}
	return names
}

// finalStates is each delivery's state as the log would merge it.
func (h *harness) finalStates() map[string]*hookferryv1.DeliveryState {
	final := map[string]*hookferryv1.DeliveryState{}
	for _, state := range h.outcomes() {
		if known := final[state.GetId()]; state.GetStatus() > known.GetStatus() || state.GetStatus() == known.GetStatus() && state.GetAttemptCount() > known.GetAttemptCount() {
			final[state.GetId()] = state
		}
	}
	return final
}

func (h *harness) countFinal(status delivery.Status) (count int) {
	for _, state := range h.finalStates() {
		count += countIf(state.GetStatus() == status)
	}
	return count
}
