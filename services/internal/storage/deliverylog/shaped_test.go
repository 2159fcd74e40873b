package deliverylog_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// shaped is answered, with a body of its own in each attempt.
func shaped(tenant string) []*hookferryv1.LogEntry {
	entries := answered(tenant, Noon)
	entries[0].Event.PayloadVersion, entries[0].Event.ForwardedHeaders = "v2", map[string]string{"X-Request-Id": "é 1"}
	entries[0].Event.OrderingKey = "pay é"
	for i, entry := range entries[1:] {
		request := entry.GetDeliveries()[0].GetAttempt().GetRequest()
		request.BodyPrefix, request.BodySuffix, request.Body = nil, nil, []byte(`"`+strings.Repeat("secret", 1+i*500)+`"`)
	}
	return entries
}

func TestShapedBodiesAreKeptUntilThePayloadIsRemoved(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		removed, kept := shaped("acme"), shaped("globex")
		for _, entry := range slices.Backward(slices.Concat(removed, kept)) {
			Project(t, log, entry)
		}
		requireAnswered(t, log, removed, false)
		removePayloads(t, log, "acme", removed[0].GetEventRef())
		requireAnswered(t, log, removed, true)
		requireAnswered(t, log, kept, false)

		listed, err := log.GetMany(t.Context(), []string{kept[2].GetDeliveries()[0].GetId(), kept[3].GetDeliveries()[0].GetId()})
		require.NoError(t, err)
		require.Len(t, listed, 2)
		for _, d := range listed {
			assert.NotEmpty(t, d.State.GetAttempt().GetRequest().GetUrl())
			assert.Empty(t, d.State.GetAttempt().GetRequest().GetBody(), "a list must not grow with the bodies")
			assert.Equal(t, "v2", d.Event.GetPayloadVersion())
			assert.Equal(t, "pay é", d.Event.GetOrderingKey())
			assert.Equal(t, kept[0].GetEvent().GetForwardedHeaders(), d.Event.GetForwardedHeaders())
		}
	})
}

func TestATransformsErrorIsKeptUntilThePayloadIsRemoved(t *testing.T) {
	OnEveryEngine(t, func(t *testing.T, log deliverylog.Log) {
		e, pending := NewEvent("acme", Noon), NewState(Noon, Pending)
		failed := &hookferryv1.DeliveryState{
			Id: pending.GetId(), EndpointId: pending.GetEndpointId(), Status: Failed, Reason: delivery.TransformError, Error: "no such key: secret",
		}
		Project(t, log, e.Update(failed))
		Project(t, log, e.First(pending))
		RequireSame(t, failed, ReadDelivery(t, log, "acme", failed.GetId()).State)

		removePayloads(t, log, "acme", e.First().GetEventRef())
		got := ReadDelivery(t, log, "acme", failed.GetId()).State
		assert.Empty(t, got.GetError())
		assert.Equal(t, delivery.TransformError, got.GetReason())
	})
}
