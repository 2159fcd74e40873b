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

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

var badGateway = after(time.Millisecond, http.StatusBadGateway)

func failWith(err error) answer { return func(context.Context) (int, error) { return 0, err } }

// startDelivering starts the services, and returns once each endpoint has had a delivery.
func (w *world) startDelivering(endpointIDs ...string) (queued []string, stopSender func()) {
	w.config.MaxConcurrency = 32
	stopSender = w.start()
	w.startRetrier()
	return w.trickle(settle, settle, endpointIDs...), stopSender
}

// tenants makes an endpoint for each of count tenants, on so many hosts.
func (w *world) tenants(count, hosts int) (endpointIDs []string) {
	for i := range count {
		endpointIDs = append(endpointIDs, w.endpointOf("tenant-"+strconv.Itoa(i), "host-"+strconv.Itoa(i%hosts)+".test", promptly))
	}
	return endpointIDs
}

func (w *world) answerAll(endpointIDs []string, respond answer) {
	for _, id := range endpointIDs {
		w.answer(id, respond)
	}
}

// logDelivered has the log in SQL say that an endpoint has delivered.
func (w *world) logDelivered(tenant, endpointID string) {
	d := newDeliveries(endpointID, 1, 1)[0]
	state := delivery.Queued(d)
	d.Event.Tenant, state.Status = tenant, delivery.Delivered
	entry := &hookferryv1.LogEntry{EventRef: d.GetEventRef(), Event: d.GetEvent(), Deliveries: []*hookferryv1.DeliveryState{state}}
	require.NoError(w.t, w.store.Log.Project(w.t.Context(), []*hookferryv1.LogEntry{entry}))
}

func TestABusyEndpointOutlivesABlip(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		id := w.endpoint(promptly)
		queued, _ := w.startDelivering(id)
		w.answer(id, after(50*time.Millisecond, http.StatusBadGateway))
		queued = append(queued, w.trickle(5*time.Millisecond, time.Second, id)...)
		assert.Equal(t, redis.Holds{Failing: 1}, w.holds())
		assert.Equal(t, burst+2, w.failures(id), "the burst and two trials")

		w.answer(id, promptly)
		time.Sleep(settle)
		assert.Subset(t, w.requests(), queued)
		time.Sleep(10 * time.Second)
		delivered, failedAttempts := w.delivered()
		assert.ElementsMatch(t, queued, delivered)
		assert.Greater(t, failedAttempts, burst+2, "those under way together are logged")
		assert.Equal(t, health.State{}, w.health(id))
		assert.Equal(t, redis.Holds{}, w.holds())
	})
}

func TestAnEndpointThatStaysDownIsDisabledWhenItsGracePeriodEnds(t *testing.T) {
	for name, restarts := range map[string]bool{"with one sender": false, "across a restart": true} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(t *testing.T, w *world) {
				id := w.endpoint(promptly)
				_, stop := w.startDelivering(id)
				w.answer(id, badGateway)
				downAt := time.Now()
				w.queue(newDeliveries(id, 1, 100)...)
				if time.Sleep(time.Minute); restarts {
					stop()
					w.start()
				}
				time.Sleep(time.Until(downAt.Add(119 * time.Second)))
				require.Equal(t, 9, w.failures(id))
				require.False(t, w.health(id).Disabled())
				assert.LessOrEqual(t, len(w.requests()), 1+32+2+len(trialTimes)+1)

				time.Sleep(settle)
				assert.True(t, w.health(id).Disabled())
				assert.Equal(t, 10, w.failures(id))
				assert.Zero(t, w.rows("backlog"))
			})
		})
	}
}

func TestBurstsAmongSuccessesNeverReachALowThreshold(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.Profiles.Default().DisableAfter.Failures = burst
		var requests atomic.Int64
		id := w.endpoint(promptly)
		w.startDelivering(id)
		w.answer(id, func(ctx context.Context) (int, error) {
			if requests.Add(1)%4 == 0 {
				return promptly(ctx)
			}
			return badGateway(ctx)
		})
		w.queue(newDeliveries(id, 1, 500)...)
		time.Sleep(time.Minute)
		assert.Greater(t, len(w.requests()), 100)
		assert.False(t, w.health(id).Disabled())
	})
}

func TestTwoEventsDisableAtTheTenthAttempt(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		id := w.endpoint(promptly)
		w.startDelivering(id)
		w.answer(id, badGateway)
		downAt := time.Now()
		w.queue(newDeliveries(id, 1, 2)...)
		time.Sleep(155 * time.Second)
		assert.Len(t, w.requests(), 1+10)
		assert.WithinDuration(t, downAt.Add(150*time.Second), w.health(id).DisabledAt, time.Second)
	})
}

func TestOnlyAnEndpointThatHasDeliveredGetsGraceFromANewSender(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		proven, untried := w.endpoint(badGateway), w.endpoint(badGateway)
		w.logDelivered("acme", proven)
		w.queue(append(newDeliveries(proven, 1, 20), newDeliveries(untried, 1, 20)...)...)
		w.start()
		time.Sleep(settle)
		assert.False(t, w.health(proven).Disabled())
		assert.True(t, w.health(untried).Disabled())
	})
}

func TestAnEndpointForNoticesIsNeverDisabled(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		id := w.endpointOf(notice.Tenant, "ops.test", badGateway)
		w.queue(newDeliveries(id, 1, 20)...)
		w.start()
		time.Sleep(settle)
		assert.Equal(t, 20, w.failures(id))
		assert.False(t, w.health(id).Disabled())
	})
}

func TestAPauseDuringOurOwnFaultStopsEveryRequest(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		id := w.endpoint(failWith(egress.ErrProxy))
		w.queue(newDeliveries(id, 1, 50)...)
		w.start()
		time.Sleep(settle)
		w.setPaused(id, true)
		time.Sleep(time.Second)
		before := len(w.requests())
		w.answer(id, promptly)
		time.Sleep(time.Minute)
		assert.Len(t, w.requests(), before)

		w.setPaused(id, false)
		time.Sleep(settle)
		assertDeliveredAtFirstAttempt(t, w, 50)
	})
}

func TestJobsThatWaitForOurOwnFaultDoNotHoldUpAStop(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.config.Drain = time.Minute
		id := w.endpoint(failWith(egress.ErrProxy))
		stop := w.start()
		time.Sleep(settle)
		w.queue(newDeliveries(id, 1, 10)...)
		time.Sleep(time.Second)
		stoppedAt := time.Now()
		stop()
		assert.Less(t, time.Since(stoppedAt), settle)

		w.answer(id, promptly)
		w.start()
		time.Sleep(settle)
		assertDeliveredAtFirstAttempt(t, w, 10)
	})
}

func TestAPausedEndpointDoesNotCountAsHeld(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		cutOff, down := w.endpoint(promptly), w.endpoint(promptly)
		w.startDelivering(cutOff, down)
		w.answer(cutOff, failWith(egress.ErrProxy))
		w.answer(down, badGateway)
		w.trickle(100*time.Millisecond, 3*time.Second, cutOff, down)
		require.Equal(t, redis.Holds{Failing: 1, Unreachable: 1, Causes: []redis.OutageCause{redis.ProxyDown}}, w.holds())
		w.setPaused(cutOff, true)
		w.setPaused(down, true)
		time.Sleep(settle)
		assert.Equal(t, redis.Holds{}, w.holds())
	})
}

func TestABlipWhileSQLIsDownEndsWithoutIt(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		id := w.endpoint(promptly)
		queued, _ := w.startDelivering(id)
		w.breakSQL()
		w.answer(id, badGateway)
		queued = append(queued, w.trickle(50*time.Millisecond, 2*time.Second, id)...)
		w.answer(id, promptly)
		time.Sleep(3 * settle)
		delivered, _ := w.delivered()
		assert.ElementsMatch(t, queued, delivered)
	})
}

func TestASenderThatStartsWithoutSQLStillGoesOnWithAGracePeriod(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		id := w.endpoint(promptly)
		_, stop := w.startDelivering(id)
		w.answer(id, badGateway)
		w.trickle(100*time.Millisecond, 3*time.Second, id)
		time.Sleep(55 * time.Second)
		stop()
		mend := w.breakSQL()
		w.start()
		w.trickle(time.Second, settle, id)
		mend()
		time.Sleep(2 * settle)
		assert.Equal(t, 9, w.failures(id))
		assert.False(t, w.health(id).Disabled())
	})
}
