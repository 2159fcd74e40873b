package sender

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

func TestAShortageOfSlotsIsReportedAsOurs(t *testing.T) {
	for name, c := range map[string]struct {
		slots int
		want  health.WaitReason
	}{"too few slots": {4, health.WaitSlots}, "the endpoint's own limit": {256, ""}} {
		t.Run(name, func(t *testing.T) {
			withHarness(t, func(t *testing.T, h *harness) {
				h.config.MaxInFlight = c.slots
				id := h.endpoint(respondAfter(2*time.Second, http.StatusOK))
				h.queue(newDeliveries(id, 1, 40)...)
				h.start()
				time.Sleep(2 * shortWait)
				reasons, err := h.config.Redis.Unreachable(t.Context(), id)
				require.NoError(t, err)
				assert.Equal(t, c.want, reasons[id])
				assert.Equal(t, redis.Holds{ShortOfSlots: countIf(c.want != "")}, h.holds())

				time.Sleep(time.Minute)
				assert.Zero(t, h.holds())
			})
		})
	}
}
