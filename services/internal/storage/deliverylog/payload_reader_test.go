package deliverylog_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestManyPayloadsAreReadInOrderAndWithinABound(t *testing.T) {
	storetest.OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		var entries []*hookferryv1.LogEntry
		var refs, want []string
		for i := range 100 {
			// Newest first, which is not the order of storage.
			e := storetest.NewEvent("acme", storetest.Noon.Add(-time.Duration(i)*time.Hour))
			e.Data = fmt.Appendf(nil, `"%08d"`, i)
			entries, refs, want = append(entries, e.First()), append(refs, e.Ref), append(want, string(e.Data))
		}
		storetest.Project(t, log, entries...)
		require.NoError(t, log.RemovePayloads(t.Context(), "acme", refs[1:2]))
		refs[2], refs[3] = storetest.NewEvent("acme", storetest.Noon).Ref, refs[0]
		want[1], want[2], want[3] = "", "", want[0]

		first, err := log.Payloads(t.Context(), refs, 25)
		require.NoError(t, err)
		require.Len(t, first, 5)
		assert.Equal(t, want[4], string(first[4]))

		deliveries := make([]*deliverylog.Delivery, len(refs))
		for i, ref := range refs {
			deliveries[i] = &deliverylog.Delivery{EventRef: ref}
		}
		reader := deliverylog.NewPayloadReader(log, deliveries)
		for _, wanted := range want {
			payload, err := reader.Next(t.Context())
			if wanted == "" {
				require.ErrorIs(t, err, deliverylog.ErrPayloadRemoved)
			}
			require.Equal(t, wanted, string(payload), err)
		}
	})
}
