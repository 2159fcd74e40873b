package sender

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// incidentReporter tells the api service which endpoints have started or stopped failing. The api service decides which notices
// to send, so a duplicate or needless report is harmless.
type incidentReporter struct {
	mu      sync.Mutex
	failing map[string]bool
	pending []string
}

func (r *incidentReporter) setFailing(endpointID string, failing bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failing[endpointID] == failing {
		return
	}
	if failing {
		r.failing[endpointID] = true
	} else {
		delete(r.failing, endpointID)
	}
	r.pending = append(r.pending, endpointID)
}

// forget drops the endpoints that are not in use. That is safe, because the api service rechecks failing endpoints itself.
func (r *incidentReporter) forget(inUse map[string]bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.failing, func(id string, _ bool) bool { return !inUse[id] })
}

// flush writes the pending reports to the database. If that fails, it keeps them for the next call.
func (r *incidentReporter) flush(ctx context.Context, incidents *controldb.Incidents) {
	r.mu.Lock()
	pending := r.pending
	r.pending = nil
	r.mu.Unlock()
	if len(pending) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 3*queryTimeout)
	defer cancel()
	if incidents.Wake(ctx, pending) != nil {
		slices.Sort(pending)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.pending = append(r.pending, slices.Compact(pending)...)
	}
}
