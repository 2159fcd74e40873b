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

func assertDeliveredAtFirstAttempt(t *testing.T, w *world, count int) {
	t.Helper()
	outcomes := w.outcomes()
	assert.Len(t, outcomes, count)
	for _, state := range outcomes {
		assert.Equal(t, delivery.Delivered, state.GetStatus())
		assert.EqualValues(t, 1, state.GetAttemptCount())
	}
}

func TestAnOffsetIsCommittedOnlyAfterItsOutcomeIsAcknowledged(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		link := w.linkOutcomes()
		link.Cut()
		w.queue(newDeliveries(w.endpoint(after(0, http.StatusBadGateway)), 1, 1)...)
		w.start()
		time.Sleep(settle)
		require.Len(t, w.requests(), 1)
		assert.Equal(t, 1, w.uncommitted())

		link.Mend()
		time.Sleep(settle)
		assert.Zero(t, w.uncommitted())
		assert.Equal(t, 1, w.length(w.Prefix.Retry(2, 10*time.Second)))
	})
}

func TestRunningOutOfSocketsUsesNoAttempt(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		id := w.endpoint(func(context.Context) (int, error) { return 0, syscall.EMFILE })
		w.queue(newDeliveries(id, 1, 20)...)
		w.start()
		time.Sleep(30 * time.Second)
		require.NotEmpty(t, w.requests())
		assert.Zero(t, w.failures(id))

		w.answer(id, promptly)
		time.Sleep(settle)
		assertDeliveredAtFirstAttempt(t, w, 20)
	})
}

func TestAHandOverThatInterruptsARequestUsesNoAttempt(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		id := w.endpoint(after(time.Hour, http.StatusOK))
		w.queue(newDeliveries(id, 1, 1)...)
		stopFirst := w.start()
		time.Sleep(2 * time.Second)
		require.Len(t, w.requests(), 1)

		w.answer(id, after(settle, http.StatusOK))
		w.start()
		stopFirst()
		assert.Zero(t, w.failures(id))
		time.Sleep(3 * settle)
		assert.Len(t, w.requests(), 2)
		assertDeliveredAtFirstAttempt(t, w, 1)
	})
}

func TestACopiedRetryIsDropped(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		id := w.endpoint(after(0, http.StatusBadGateway))
		retry := newDeliveries(id, 2, 1)[0]
		w.start()
		w.queue(retry, retry)
		time.Sleep(settle)
		w.queue(retry)
		time.Sleep(settle)
		assert.Len(t, w.requests(), 1)
		assert.Equal(t, 1, w.length(w.Prefix.Retry(3, 20*time.Second)))
		assert.Zero(t, w.uncommitted())
	})
}

func TestACopiedFirstAttemptCountsAsOneFailure(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		id := w.endpoint(after(0, http.StatusBadGateway))
		first := newDeliveries(id, 1, 1)[0]
		w.queue(first, first)
		w.start()
		time.Sleep(settle)
		assert.Len(t, w.requests(), 2)
		assert.Equal(t, 1, w.failures(id))
	})
}

func TestWithoutRedisARetryIsSent(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.redis.SetError("LOADING")
		queued := w.queue(newDeliveries(w.endpoint(promptly), 2, 3)...)
		w.start()
		time.Sleep(settle)
		assert.ElementsMatch(t, queued, w.requests())
	})
}

func TestAnUnknownEndpointIsNotTakenForDeletedWhileSQLIsDown(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.start()
		time.Sleep(settle)
		// A refresh is due at this very moment, and must not see the endpoint.
		synctest.Wait()
		id := w.endpoint(promptly)
		mend := w.breakSQL()
		w.queue(newDeliveries(id, 1, 1)...)
		time.Sleep(settle)
		assert.Empty(t, w.outcomes())

		mend()
		time.Sleep(settle)
		assertDeliveredAtFirstAttempt(t, w, 1)
	})
}

func TestATimeoutWhileTheSenderRunsUsesAnAttempt(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		id := w.endpoint(after(time.Hour, http.StatusOK))
		w.queue(newDeliveries(id, 1, 1)...)
		w.start()
		time.Sleep(w.Profiles.Default().Timeout + settle)
		assert.Len(t, w.requests(), 1)
		assert.Equal(t, 1, w.failures(id))
	})
}

func TestAnEndpointThatWasUnknownWhileSQLWasDownStaysPaused(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		id := w.endpoint(promptly)
		w.setPaused(id, true)
		mend := w.breakSQL()
		w.queue(newDeliveries(id, 1, 3)...)
		w.start()
		time.Sleep(settle)
		mend()
		time.Sleep(settle)
		assert.Empty(t, w.requests())

		w.setPaused(id, false)
		time.Sleep(settle)
		assertDeliveredAtFirstAttempt(t, w, 3)
	})
}

func TestOutcomesThatKafkaDoesNotTakeStopTheSending(t *testing.T) {
	for name, parked := range map[string]bool{"from Kafka": false, "from the backlog": true} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(t *testing.T, w *world) {
				link, id := w.linkOutcomes(), w.endpoint(promptly)
				w.setPaused(id, parked)
				queued := w.queue(withPayloads(200_000, newDeliveries(id, 1, 150))...)
				link.Cut()
				w.start()
				time.Sleep(3 * settle)
				w.setPaused(id, false)
				time.Sleep(settle)
				assert.Less(t, len(w.requests()), len(queued), "each holds its payload in memory")

				link.Mend()
				time.Sleep(3 * settle)
				assert.ElementsMatch(t, queued, w.requests())
			})
		})
	}
}
