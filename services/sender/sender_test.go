package sender

import (
	"context"
	"net/http"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

func assertDeliveredAtFirstAttempt(t *testing.T, h *harness, count int) {
	t.Helper()
	outcomes := h.outcomes()
	assert.Len(t, outcomes, count)
	for _, state := range outcomes {
		assert.Equal(t, delivery.Delivered, state.GetStatus())
		assert.EqualValues(t, 1, state.GetAttemptCount())
	}
}

func TestAnOffsetIsCommittedOnlyAfterItsOutcomeIsAcknowledged(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		link := h.linkOutcomes()
		link.Cut()
		h.queue(newDeliveries(h.endpoint(respondAfter(0, http.StatusBadGateway)), 1, 1)...)
		h.start()
		time.Sleep(shortWait)
		require.Len(t, h.requests(), 1)
		assert.Equal(t, 1, h.uncommitted())

		link.Restore()
		time.Sleep(shortWait)
		assert.Zero(t, h.uncommitted())
		assert.Equal(t, 1, h.length(h.Prefix.Retry(2, 10*time.Second)))
	})
}

func TestRunningOutOfSocketsUsesNoAttempt(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		id := h.endpoint(func(context.Context) (int, error) { return 0, syscall.EMFILE })
		h.queue(newDeliveries(id, 1, 20)...)
		h.start()
		time.Sleep(30 * time.Second)
		require.NotEmpty(t, h.requests())
		assert.Zero(t, h.failures(id))

		h.setResponder(id, promptly)
		time.Sleep(shortWait)
		assertDeliveredAtFirstAttempt(t, h, 20)
	})
}

func TestAHandOverThatInterruptsARequestUsesNoAttempt(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		id := h.endpoint(respondAfter(time.Hour, http.StatusOK))
		h.queue(newDeliveries(id, 1, 1)...)
		stopFirst := h.start()
		time.Sleep(2 * time.Second)
		require.Len(t, h.requests(), 1)

		h.setResponder(id, respondAfter(shortWait, http.StatusOK))
		h.start()
		stopFirst()
		assert.Zero(t, h.failures(id))
		time.Sleep(3 * shortWait)
		assert.Len(t, h.requests(), 2)
		assertDeliveredAtFirstAttempt(t, h, 1)
	})
}

func TestADuplicateRetryIsDropped(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		id := h.endpoint(respondAfter(0, http.StatusBadGateway))
		retry := newDeliveries(id, 2, 1)[0]
		h.start()
		h.queue(retry, retry)
		time.Sleep(shortWait)
		h.queue(retry)
		time.Sleep(shortWait)
		assert.Len(t, h.requests(), 1)
		assert.Equal(t, 1, h.length(h.Prefix.Retry(3, 20*time.Second)))
		assert.Zero(t, h.uncommitted())
	})
}

func TestADuplicateFirstAttemptCountsAsOneFailure(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		id := h.endpoint(respondAfter(0, http.StatusBadGateway))
		first := newDeliveries(id, 1, 1)[0]
		h.queue(first, first)
		h.start()
		time.Sleep(shortWait)
		assert.Len(t, h.requests(), 2)
		assert.Equal(t, 1, h.failures(id))
	})
}

func TestWithoutRedisARetryIsSent(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		h.redis.SetError("LOADING")
		queued := h.queue(newDeliveries(h.endpoint(promptly), 2, 3)...)
		h.start()
		time.Sleep(shortWait)
		assert.ElementsMatch(t, queued, h.requests())
	})
}

func TestAnUnknownEndpointIsNotTakenForDeletedWhileSQLIsDown(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		h.start()
		time.Sleep(shortWait)
		// A refresh is due at this very moment, and must not see the endpoint.
		synctest.Wait()
		id := h.endpoint(promptly)
		restoreSQL := h.breakSQL()
		h.queue(newDeliveries(id, 1, 1)...)
		time.Sleep(shortWait)
		assert.Empty(t, h.outcomes())

		restoreSQL()
		time.Sleep(shortWait)
		assertDeliveredAtFirstAttempt(t, h, 1)
	})
}

func TestATimeoutWhileTheSenderRunsUsesAnAttempt(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		id := h.endpoint(respondAfter(time.Hour, http.StatusOK))
		h.queue(newDeliveries(id, 1, 1)...)
		h.start()
		time.Sleep(h.Profiles.Default().Timeout + shortWait)
		assert.Len(t, h.requests(), 1)
		assert.Equal(t, 1, h.failures(id))
	})
}

func TestAnEndpointThatWasUnknownWhileSQLWasDownStaysPaused(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		id := h.endpoint(promptly)
		h.setPaused(id, true)
		restoreSQL := h.breakSQL()
		h.queue(newDeliveries(id, 1, 3)...)
		h.start()
		time.Sleep(shortWait)
		restoreSQL()
		time.Sleep(shortWait)
		assert.Empty(t, h.requests())

		h.setPaused(id, false)
		time.Sleep(shortWait)
		assertDeliveredAtFirstAttempt(t, h, 3)
	})
}

func TestOutcomesThatKafkaDoesNotTakeStopTheSending(t *testing.T) {
	for name, parked := range map[string]bool{"from Kafka": false, "from the backlog": true} {
		t.Run(name, func(t *testing.T) {
			withHarness(t, func(t *testing.T, h *harness) {
				link, id := h.linkOutcomes(), h.endpoint(promptly)
				h.setPaused(id, parked)
				queued := h.queue(withPayloads(200_000, newDeliveries(id, 1, 150))...)
				link.Cut()
				h.start()
				time.Sleep(3 * shortWait)
				h.setPaused(id, false)
				time.Sleep(shortWait)
				assert.Less(t, len(h.requests()), len(queued), "each holds its payload in memory")

				link.Restore()
				time.Sleep(3 * shortWait)
				assert.ElementsMatch(t, queued, h.requests())
			})
		})
	}
}
