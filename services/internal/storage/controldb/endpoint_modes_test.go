package controldb_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestAnEndpointsModeIsStored(t *testing.T) {
	storetest.OnEveryDialect(t, func(t *testing.T, s *store.Store) {
		ctx, plain, topic := t.Context(), storetest.CreateEndpoint(t, s, "acme", time.Now()), storetest.NewEndpoint("acme", time.Now())
		topic.Kind = endpoint.Kafka
		require.NoError(t, storetest.AddEndpoint(ctx, s.Endpoints, topic))
		for _, edit := range []func(*endpoint.Endpoint){
			func(e *endpoint.Endpoint) {
				e.Batch = endpoint.Batch{MaxEvents: 7, MaxWait: 1500 * time.Millisecond, MaxBytes: 4 << 20}
			},
			func(e *endpoint.Endpoint) { e.Batch = endpoint.Batch{} },
			func(e *endpoint.Endpoint) { e.Ordered, e.Pinned = true, true },
			// Partition 0 must not be taken for none.
			func(e *endpoint.Endpoint) { e.Ordered = false },
			func(e *endpoint.Endpoint) { e.Partition = 11 },
		} {
			saved, err := s.Endpoints.Update(ctx, "acme", plain.ID, func(e *endpoint.Endpoint) error { edit(e); return nil })
			require.NoError(t, err)
			read, err := s.Endpoints.Get(ctx, "acme", plain.ID)
			require.NoError(t, err)
			assert.Equal(t, saved, read)
		}

		kinds, err := s.Endpoints.KindsInUse(ctx)
		require.NoError(t, err)
		assert.Equal(t, []endpoint.Kind{endpoint.HTTP, endpoint.Kafka}, kinds)
		for _, want := range []*endpoint.Endpoint{plain, topic} {
			found, err := s.Endpoints.Search(ctx, controldb.EndpointFilter{Kind: &want.Kind}, storage.Page{Limit: 10})
			require.NoError(t, err)
			require.Len(t, found.Items, 1)
			assert.Equal(t, want.ID, found.Items[0].ID)
		}
	})
}
