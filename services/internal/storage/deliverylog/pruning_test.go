package deliverylog_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func eventTypes(t *testing.T, log deliverylog.Log, limit int) []string {
	t.Helper()
	types, err := log.EventTypes(t.Context(), "acme", limit)
	require.NoError(t, err)
	return types
}

func TestPruneForgetsTypesWhoseDeliveriesHaveExpired(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		later := Noon.Add(Retention + 2*Day)
		entries := []*hookferryv1.LogEntry{
			OfType("a.waiting", SomeEndpoint, Noon, Pending),
			OfType("z.recent", SomeEndpoint, later, Delivered), OfType("z.recent", ids.Endpoint.New(Noon), later, Failed),
		}
		for i := range MoreThanAChunk {
			entries = append(entries, OfType(fmt.Sprint("old.", i), SomeEndpoint, Noon, Delivered))
		}
		Project(t, log, entries...)
		require.NoError(t, log.Prune(t.Context()))
		assert.Len(t, eventTypes(t, log, 2*MoreThanAChunk), MoreThanAChunk+2)
		assert.Equal(t, []string{"a.waiting", "old.0"}, eventTypes(t, log, 2))

		expire(t, log, later, Retention)
		require.NoError(t, log.Prune(t.Context()))
		assert.Equal(t, []string{"a.waiting", "z.recent"}, eventTypes(t, log, 10))
		assert.Len(t, ListAll(t, log, deliverylog.Filter{Tenant: "acme", EndpointID: SomeEndpoint}, 10), 2)
	})
}
