package store_test

import (
	"context"
	"fmt"
	"math"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// queryTimeout is how long a query that should wait for no other may take on a busy machine.
const queryTimeout = 10 * time.Second

// inBackground starts a query that hangs until the test ends.
func inBackground(t *testing.T, query func()) {
	t.Helper()
	var running sync.WaitGroup
	running.Go(query)
	t.Cleanup(running.Wait)
}

func TestSlowSearchesHoldUpNoJobOrChange(t *testing.T) {
	const searches = 4
	for name, workload := range map[string]storage.Workload{"jobs": storage.Jobs, "changes": storage.Changes} {
		t.Run(name, func(t *testing.T) {
			s := NewStalling(t)
			Project(t, s.Log, OfType("order.paid", SomeEndpoint, Noon, Failed))
			s.StallSearches(t, searches)
			for i := range searches {
				inBackground(t, func() {
					ctx := storage.WithWorkload(t.Context(), workload, fmt.Sprint("tenant", i))
					_, _ = s.Log.Count(ctx, deliverylog.Filter{Tenant: "acme", EndpointID: SomeEndpoint}, math.MaxInt64)
				})
			}
			s.WaitForStalled(t, searches-1)
			time.Sleep(100 * time.Millisecond) // For the last, if there is a connection for it.

			ctx, cancel := context.WithTimeout(storage.WithWorkload(t.Context(), workload, ""), queryTimeout)
			defer cancel()
			_, err := s.Repairs.Idle(ctx, Noon)
			require.NoError(t, err)
		})
	}
}
