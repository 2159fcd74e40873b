package store_test

import (
	"context"
	"fmt"
	"math"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// patience is how long a query that should wait for no other may take on a busy machine.
const patience = 10 * time.Second

// inBackground starts a query that hangs until the test ends.
func inBackground(t *testing.T, query func()) {
	t.Helper()
	var running sync.WaitGroup
	running.Go(query)
	t.Cleanup(running.Wait)
}

func TestSlowSearchesHoldUpNoJobOrChange(t *testing.T) {
	const searches = 4
	for name, workload := range map[string]store.Workload{"jobs": store.Jobs, "changes": store.Changes} {
		t.Run(name, func(t *testing.T) {
			s := storetest.NewStalling(t)
			project(t, s.Store, ofType("order.paid", someEndpoint, noon, failed))
			s.StallSearches(t, searches)
			for i := range searches {
				inBackground(t, func() {
					ctx := store.WithWorkload(t.Context(), workload, fmt.Sprint("tenant", i))
					_, _ = s.CountDeliveries(ctx, store.DeliveryFilter{Tenant: "acme", EndpointID: someEndpoint}, math.MaxInt64)
				})
			}
			s.AwaitStalled(t, searches-1)
			time.Sleep(100 * time.Millisecond) // For the last, if there is a connection for it.

			ctx, cancel := context.WithTimeout(store.WithWorkload(t.Context(), workload, ""), patience)
			defer cancel()
			_, err := s.IdleRepairs(ctx, noon)
			require.NoError(t, err)
		})
	}
}
