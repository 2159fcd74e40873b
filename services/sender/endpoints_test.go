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
	withHarness(t, func(t *testing.T, h *harness) {
		kept, deleted, changed, idle := h.endpoint(promptly), h.endpoint(promptly), h.endpoint(promptly), h.endpoint(promptly)
		h.config.EndpointCache = endpointcache.New(h.store)
		r := newEndpointView(h.config)
		r.refresh(t.Context(), nil)
		for _, id := range []string{kept, deleted, changed, idle} {
			_, err := r.destination(r.EndpointCache.Endpoint(id))
			require.NoError(t, err)
		}

		h.remove(deleted)
		h.setPaused(changed, true)
		r.refresh(t.Context(), nil)
		r.forget(map[string]bool{kept: true, deleted: true, changed: true})
		assert.Equal(t, []string{kept}, slices.Collect(maps.Keys(r.destinations)))
	})
}
