package rig

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"
)

// Arrival is a request that a receiver got.
type Arrival struct {
	At     time.Time
	Header http.Header
	Body   string
}

// Receiver is a partner's server on loopback, which records what it gets.
type Receiver struct {
	URL string
	tb  testing.TB

	mu       sync.Mutex
	answer   http.HandlerFunc
	arrivals []Arrival
}

// NewReceiver answers every request with status, until it is told otherwise.
func NewReceiver(tb testing.TB, status int) *Receiver {
	r := &Receiver{tb: tb}
	r.Answer(status)
	server := httptest.NewServer(http.HandlerFunc(r.serve))
	tb.Cleanup(func() {
		// Close alone would wait for requests that hang.
		_ = server.Config.Close()
		server.Close()
	})
	r.URL = server.URL
	return r
}

func (r *Receiver) serve(w http.ResponseWriter, request *http.Request) {
	at := time.Now()
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return
	}
	r.mu.Lock()
	r.arrivals = append(r.arrivals, Arrival{At: at, Header: request.Header, Body: string(body)})
	answer := r.answer
	r.mu.Unlock()
	answer(w, request)
}

// Answer sets the status of the answers to come.
func (r *Receiver) Answer(status int) {
	r.Handle(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, http.StatusText(status))
	})
}

// Handle sets what answers the requests to come.
func (r *Receiver) Handle(answer http.HandlerFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
}

// Hang keeps requests waiting until release is called, and answers 200 from then on.
func (r *Receiver) Hang() (release func()) {
	released := make(chan struct{})
	r.Handle(func(_ http.ResponseWriter, request *http.Request) {
		select {
		case <-released:
		case <-request.Context().Done():
		}
	})
	return func() { close(released) }
}

// Arrivals is what has come so far.
func (r *Receiver) Arrivals() []Arrival {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.arrivals)
}

// Await waits until at least count requests have come.
func (r *Receiver) Await(count int) []Arrival {
	r.tb.Helper()
	Until(r.tb, fmt.Sprintf("%d requests", count), func() (int, bool) {
		arrived := len(r.Arrivals())
		return arrived, arrived >= count
	})
	return r.Arrivals()
}
