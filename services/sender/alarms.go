package sender

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// alarms tells the api service which endpoints have begun or ceased to fail. That one
// decides what is announced, so telling it twice, or of nothing new, is harmless.
type alarms struct {
	mu      sync.Mutex
	failing map[string]bool
	untold  []string
}

func (a *alarms) note(endpointID string, failing bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.failing[endpointID] == failing {
		return
	}
	if failing {
		a.failing[endpointID] = true
	} else {
		delete(a.failing, endpointID)
	}
	a.untold = append(a.untold, endpointID)
}

// forget is safe because the api service looks at a failing endpoint by itself.
func (a *alarms) forget(inUse map[string]bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.failing, func(id string, _ bool) bool { return !inUse[id] })
}

// tell keeps what the database does not take, for the next call.
func (a *alarms) tell(ctx context.Context, incidents *controldb.Incidents) {
	a.mu.Lock()
	untold := a.untold
	a.untold = nil
	a.mu.Unlock()
	if len(untold) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 3*queryTimeout)
	defer cancel()
	if incidents.Wake(ctx, untold) != nil {
		slices.Sort(untold)
		a.mu.Lock()
		defer a.mu.Unlock()
		a.untold = append(a.untold, slices.Compact(untold)...)
	}
}
