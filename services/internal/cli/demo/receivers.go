package demo

import (
	"io"
	"net/http"
	"regexp"
	"sync/atomic"
)

// The names of the portal tenant's receivers, which are also their paths and their endpoints' descriptions.
const (
	healthy = "healthy"
	flaky   = "flaky"
	dead    = "dead"
	ordered = "ordered"
	// pulled has no receiver. Its events wait for hookferry listen.
	pulled = "pull"
)

// The receivers of the shops that are in trouble.
const overloaded, gone = "overloaded", "gone"

// stuckOrder is the order whose first event the ordered receiver refuses, so that its key waits.
const stuckOrder = "1001"

var stuckEvent = regexp.MustCompile(`"order\.created".*"order":"?` + stuckOrder + `\b`)

const repairPath = "/" + dead + "/repair"

// receivers are the partners' servers.
type receivers struct {
	flakyRequests    atomic.Int64
	repaired, isGone atomic.Bool
}

func (rs *receivers) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /"+healthy, func(w http.ResponseWriter, _ *http.Request) { accept(w) })
	mux.HandleFunc("POST /"+flaky, func(w http.ResponseWriter, _ *http.Request) {
		if rs.flakyRequests.Add(1)%3 == 1 {
			http.Error(w, "too busy just now", http.StatusServiceUnavailable)
			return
		}
		accept(w)
	})
	mux.HandleFunc("POST /"+dead, func(w http.ResponseWriter, _ *http.Request) {
		if !rs.repaired.Load() {
			http.Error(w, "cannot connect to the orders database", http.StatusInternalServerError)
			return
		}
		accept(w)
	})
	mux.HandleFunc("POST /"+ordered, func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); stuckEvent.Match(body) {
			http.Error(w, "order "+stuckOrder+" has an unknown customer", http.StatusInternalServerError)
			return
		}
		accept(w)
	})
	mux.HandleFunc("POST /"+overloaded, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "no healthy upstream", http.StatusServiceUnavailable)
	})
	mux.HandleFunc("POST /"+gone, func(w http.ResponseWriter, _ *http.Request) {
		if rs.isGone.Load() {
			http.Error(w, "this route was removed in the last deployment", http.StatusGone)
			return
		}
		accept(w)
	})
	mux.HandleFunc("POST "+repairPath, func(w http.ResponseWriter, _ *http.Request) {
		rs.repaired.Store(true)
		_, _ = io.WriteString(w, "The dead receiver answers 200 from now on.\n")
	})
	return mux
}

func accept(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, `{"received":true}`)
}
