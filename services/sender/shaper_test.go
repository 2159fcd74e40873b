package sender

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
	"github.com/hookferry/hookferry/services/internal/domain/version"
)

func (h *harness) setShape(endpointID, payloadVersion, transform string) {
	_, err := h.config.Endpoints.Update(h.t.Context(), "acme", endpointID, func(e *endpoint.Endpoint) error {
		e.PayloadVersion, e.Transform = payloadVersion, transform
		return nil
	})
	require.NoError(h.t, err)
}

func (h *harness) useVersions() {
	section, err := setting.Parse("versions.yaml", []byte(`[{name: v1, from_next: {order.paid: '{"number": data.id}'}}, {name: v2}]`))
	require.NoError(h.t, err)
	h.config.Versions, err = version.Read(section)
	require.NoError(h.t, err)
}

func inVersion(endpointID, payloadVersion, data string) *hookferryv1.Delivery {
	d := newDeliveries(endpointID, 1, 1)[0]
	d.Event.PayloadVersion, d.Event.Data = payloadVersion, []byte(data)
	return d
}

func TestABodyThatCannotBeMadeFailsOnlyItsDelivery(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		h.useVersions()
		id := h.endpoint(promptly)
		h.setShape(id, "v1", `{"n": data.number, "next": data.number + 1.0}`)
		queued := h.queue(inVersion(id, "v2", `{"id": "a"}`), inVersion(id, "v2", `{}`), inVersion(id, "v2", `{"id": 1.50}`))
		h.start()
		time.Sleep(shortWait)

		require.Equal(t, queued[2:], h.requests())
		assert.Zero(t, h.failures(id))
		assert.Zero(t, h.uncommitted())
		byID := map[string]*hookferryv1.DeliveryState{}
		for _, state := range h.outcomes() {
			byID[state.GetId()] = state
		}
		for i, reason := range []delivery.Reason{delivery.TransformError, delivery.ConversionError} {
			state := byID[queued[i]]
			assert.Equal(t, delivery.Failed, state.GetStatus())
			assert.Equal(t, reason, state.GetReason())
			assert.Zero(t, state.GetAttemptCount())
			assert.Contains(t, state.GetError(), []string{"of another type", "no such key: id"}[i])
		}
		const want = `{"n":1.50,"next":2.5}`
		assert.Equal(t, []string{want, want}, []string{h.bodies[queued[2]], string(byID[queued[2]].GetAttempt().GetRequest().GetBody())})
	})
}

func TestARetryGetsTheEndpointsCurrentShape(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		h.useVersions()
		h.startRetrier()
		id := h.endpoint(respondAfter(0, http.StatusBadGateway))
		h.setShape(id, "v1", "")
		queued := h.queue(inVersion(id, "v2", `{"id": 7}`))
		h.start()
		time.Sleep(shortWait)
		h.setShape(id, "v2", "[data.id]")
		time.Sleep(15 * time.Second)

		outcomes := h.outcomes()
		require.Len(t, outcomes, 2)
		assert.Contains(t, string(outcomes[0].GetAttempt().GetRequest().GetBody()), `"data":{"number":7}}`)
		assert.Equal(t, "[7]", h.bodies[queued[0]])
	})
}

func TestAVersionThatThisReplicaLacksMakesDeliveriesWait(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		id := h.endpoint(promptly)
		h.setShape(id, "v1", "")
		h.queue(inVersion(id, "v2", `{"id": 7}`))
		stop := h.start()
		time.Sleep(30 * time.Second)
		require.Empty(t, h.requests())
		require.Empty(t, h.outcomes())
		stop()

		h.useVersions()
		h.start()
		time.Sleep(30 * time.Second)
		assertDeliveredAtFirstAttempt(t, h, 1)
	})
}

func TestALaneThatWaitsForItsBodiesIsParkedLikeASlowOne(t *testing.T) {
	for _, transform := range []string{"id", "data.missing"} {
		withHarness(t, func(t *testing.T, h *harness) {
			id := h.endpoint(promptly)
			h.setShape(id, "", transform)
			h.start()
			time.Sleep(shortWait)
			// Virtual time stands still while an expression runs, so the test takes the tenant's turn in its place. With two
			// takers, one is always ahead of the next payload.
			for range 2 {
				go func() {
					for until := time.Now().Add(2 * time.Second); time.Now().Before(until); {
						err := h.sender.shaper.InTurn(t.Context(), "acme", func() int {
							time.Sleep(45 * time.Millisecond)
							return 0
						})
						if err != nil {
							return
						}
					}
				}()
			}
			synctest.Wait()
			h.queue(newDeliveries(id, 1, 500)...)
			time.Sleep(2 * shortWait)
			assert.NotZero(t, h.rows("parkings"), transform)
			assert.Len(t, h.outcomes(), 500)
		})
	}
}
