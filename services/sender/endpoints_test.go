package sender

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/storage/endpointcache"
)

func TestSecretsThatAreOutOfUseLeaveMemory(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		kept, deleted, changed, idle := w.endpoint(promptly), w.endpoint(promptly), w.endpoint(promptly), w.endpoint(promptly)
		w.config.Catalog = endpointcache.New(w.store)
		r := newEndpointCache(w.config)
		r.refresh(t.Context(), nil)
		for _, id := range []string{kept, deleted, changed, idle} {
			_, err := r.destination(r.Catalog.Endpoint(id))
			require.NoError(t, err)
		}

		w.remove(deleted)
		w.setPaused(changed, true)
		r.refresh(t.Context(), nil)
		r.forget(map[string]bool{kept: true, deleted: true, changed: true})
		assert.Equal(t, []string{kept}, slices.Collect(maps.Keys(r.destinations)))
	})
}
