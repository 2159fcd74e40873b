package sender

import (
	"context"
	"net/http"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

var badGateway = respondAfter(time.Millisecond, http.StatusBadGateway)

func failWith(err error) responder { return func(context.Context) (int, error) { return 0, err } }

// startDelivering starts the services, and returns once each endpoint has had a delivery.
func (h *harness) startDelivering(endpointIDs ...string) (queued []string, stopSender func()) {
	h.config.MaxConcurrency = 32
	stopSender = h.start()
	h.startRetrier()
	return h.trickle(shortWait, shortWait, endpointIDs...), stopSender
}

// tenants creates count tenants with one endpoint each, spread over the given number of hosts.
func (h *harness) tenants(count, hosts int) (endpointIDs []string) {
	for i := range count {
		endpointIDs = append(endpointIDs, h.endpointOf("tenant-"+strconv.Itoa(i), "host-"+strconv.Itoa(i%hosts)+".test", promptly))
	}
	return endpointIDs
}

func (h *harness) setResponders(endpointIDs []string, respond responder) {
	for _, id := range endpointIDs {
		h.setResponder(id, respond)
	}
}

// logDelivered adds a successful delivery for the endpoint to the delivery log.
func (h *harness) logDelivered(tenant, endpointID string) {
	d := newDeliveries(endpointID, 1, 1)[0]
	state := delivery.Queued(d)
	d.Event.Tenant, state.Status = tenant, delivery.Delivered
	entry := &hookferryv1.LogEntry{EventRef: d.GetEventRef(), Event: d.GetEvent(), Deliveries: []*hookferryv1.DeliveryState{state}}
	require.NoError(h.t, h.store.Log.Project(h.t.Context(), []*hookferryv1.LogEntry{entry}))
}

func TestABusyEndpointOutlivesABlip(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		id := h.endpoint(promptly)
		queued, _ := h.startDelivering(id)
		h.setResponder(id, respondAfter(50*time.Millisecond, http.StatusBadGateway))
		queued = append(queued, h.trickle(5*time.Millisecond, time.Second, id)...)
		assert.Equal(t, redis.Holds{Failing: 1}, h.holds())
		assert.Equal(t, burst+2, h.failures(id), "the burst and two trials")

		h.setResponder(id, promptly)
		time.Sleep(shortWait)
		assert.Subset(t, h.requests(), queued)
		time.Sleep(10 * time.Second)
		delivered, failedAttempts := h.delivered()
		assert.ElementsMatch(t, queued, delivered)
		assert.Greater(t, failedAttempts, burst+2, "those under way together are logged")
		assert.Equal(t, health.State{}, h.health(id))
		assert.Equal(t, redis.Holds{}, h.holds())
	})
}

func TestAnEndpointThatStaysDownIsDisabledWhenItsGracePeriodEnds(t *testing.T) {
	for name, restarts := range map[string]bool{"with one sender": false, "across a restart": true} {
		t.Run(name, func(t *testing.T) {
			withHarness(t, func(t *testing.T, h *harness) {
				id := h.endpoint(promptly)
				_, stop := h.startDelivering(id)
				h.setResponder(id, badGateway)
				downAt := time.Now()
				h.queue(newDeliveries(id, 1, 100)...)
				if time.Sleep(time.Minute); restarts {
					stop()
					h.start()
				}
				time.Sleep(time.Until(downAt.Add(119 * time.Second)))
				require.Equal(t, 9, h.failures(id))
				require.False(t, h.health(id).Disabled())
				assert.LessOrEqual(t, len(h.requests()), 1+32+2+7, "at most seven are trials")

				time.Sleep(shortWait)
				assert.True(t, h.health(id).Disabled())
				assert.Equal(t, 10, h.failures(id))
				assert.Zero(t, h.rows("backlog"))
			})
		})
	}
}

func TestBurstsAmongSuccessesNeverReachALowThreshold(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		h.Profiles.Default().DisableAfter.Failures = burst
		var requests atomic.Int64
		id := h.endpoint(promptly)
		h.startDelivering(id)
		h.setResponder(id, func(ctx context.Context) (int, error) {
			if requests.Add(1)%4 == 0 {
				return promptly(ctx)
			}
			return badGateway(ctx)
		})
		h.queue(newDeliveries(id, 1, 500)...)
		time.Sleep(time.Minute)
		assert.Greater(t, len(h.requests()), 100)
		assert.False(t, h.health(id).Disabled())
	})
}

func TestAGracePeriodCoversAnEndpointsOtherLane(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		h.Profiles.Default().DisableAfter.Failures = burst
		id, producer := h.endpoint(promptly), h.Client(t, kgo.RecordPartitioner(kgo.ManualPartitioner()))
		queueOn := func(partition int32, count int) {
			for _, d := range newDeliveries(id, 1, count) {
				record := h.Prefix.DeliveryRecord(d)
				record.Partition = partition
				require.NoError(t, producer.ProduceSync(t.Context(), record).FirstErr())
			}
			time.Sleep(shortWait)
		}
		h.start()
		queueOn(0, 1)
		queueOn(1, 1)
		h.setResponder(id, badGateway)
		queueOn(0, burst)
		queueOn(1, 1)
		require.Len(t, h.requests(), 2+burst+1)
		assert.False(t, h.health(id).Disabled())

		time.Sleep(h.Profiles.Default().GracePeriod)
		queueOn(1, 1)
		assert.True(t, h.health(id).Disabled(), "the grace period is over")
	})
}

func TestTwoEventsDisableAtTheTenthAttempt(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		id := h.endpoint(promptly)
		h.startDelivering(id)
		h.setResponder(id, badGateway)
		downAt := time.Now()
		h.queue(newDeliveries(id, 1, 2)...)
		time.Sleep(155 * time.Second)
		assert.Len(t, h.requests(), 1+10)
		assert.WithinDuration(t, downAt.Add(150*time.Second), h.health(id).DisabledAt, time.Second)
	})
}

func TestOnlyAnEndpointThatHasDeliveredGetsGraceFromANewSender(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		proven, untried := h.endpoint(badGateway), h.endpoint(badGateway)
		h.logDelivered("acme", proven)
		h.queue(append(newDeliveries(proven, 1, 20), newDeliveries(untried, 1, 20)...)...)
		h.start()
		time.Sleep(shortWait)
		assert.False(t, h.health(proven).Disabled())
		assert.True(t, h.health(untried).Disabled())
	})
}

func TestAnEndpointForNoticesIsNeverDisabled(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		id := h.endpointOf(notice.Tenant, "ops.test", badGateway)
		h.queue(newDeliveries(id, 1, 20)...)
		h.start()
		time.Sleep(shortWait)
		assert.Equal(t, 20, h.failures(id))
		assert.False(t, h.health(id).Disabled())
	})
}

func TestAPauseDuringOurOwnFaultStopsEveryRequest(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		id := h.endpoint(failWith(egress.ErrProxy))
		h.queue(newDeliveries(id, 1, 50)...)
		h.start()
		time.Sleep(shortWait)
		h.setPaused(id, true)
		time.Sleep(time.Second)
		before := len(h.requests())
		h.setResponder(id, promptly)
		time.Sleep(time.Minute)
		assert.Len(t, h.requests(), before)

		h.setPaused(id, false)
		time.Sleep(shortWait)
		assertDeliveredAtFirstAttempt(t, h, 50)
	})
}

func TestJobsThatWaitForOurOwnFaultDoNotHoldUpAStop(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		h.config.Drain = time.Minute
		id := h.endpoint(failWith(egress.ErrProxy))
		stop := h.start()
		time.Sleep(shortWait)
		h.queue(newDeliveries(id, 1, 10)...)
		time.Sleep(time.Second)
		stoppedAt := time.Now()
		stop()
		assert.Less(t, time.Since(stoppedAt), shortWait)

		h.setResponder(id, promptly)
		h.start()
		time.Sleep(shortWait)
		assertDeliveredAtFirstAttempt(t, h, 10)
	})
}

func TestAPausedEndpointDoesNotCountAsHeld(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		cutOff, down := h.endpoint(promptly), h.endpoint(promptly)
		h.startDelivering(cutOff, down)
		h.setResponder(cutOff, failWith(egress.ErrProxy))
		h.setResponder(down, badGateway)
		h.trickle(100*time.Millisecond, 3*time.Second, cutOff, down)
		require.Equal(t, redis.Holds{Failing: 1, Unreachable: 1, Causes: []redis.OutageCause{redis.ProxyDown}}, h.holds())
		h.setPaused(cutOff, true)
		h.setPaused(down, true)
		time.Sleep(shortWait)
		assert.Equal(t, redis.Holds{}, h.holds())
	})
}

func TestABlipWhileSQLIsDownEndsWithoutIt(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		id := h.endpoint(promptly)
		queued, _ := h.startDelivering(id)
		h.breakSQL()
		h.setResponder(id, badGateway)
		queued = append(queued, h.trickle(50*time.Millisecond, 2*time.Second, id)...)
		h.setResponder(id, promptly)
		time.Sleep(3 * shortWait)
		delivered, _ := h.delivered()
		assert.ElementsMatch(t, queued, delivered)
	})
}

func TestASenderThatStartsWithoutSQLStillGoesOnWithAGracePeriod(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		id := h.endpoint(promptly)
		_, stop := h.startDelivering(id)
		h.setResponder(id, badGateway)
		h.trickle(100*time.Millisecond, 3*time.Second, id)
		time.Sleep(55 * time.Second)
		stop()
		restoreSQL := h.breakSQL()
		h.start()
		h.trickle(time.Second, shortWait, id)
		restoreSQL()
		time.Sleep(2 * shortWait)
		assert.Equal(t, 9, h.failures(id))
		assert.False(t, h.health(id).Disabled())
	})
}
