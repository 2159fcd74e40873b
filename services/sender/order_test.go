package sender

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
)

func TestHealthyKeysGoInOrderAndInParallelWithoutSQL(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		r := h.receiver(ordered)
		r.setAnswer(func(events []numbered) (int, time.Duration) {
			return http.StatusOK, time.Duration(5-events[0].N%5) * time.Millisecond
		})
		h.start()
		time.Sleep(shortWait)
		r.publish(20, keyNames(8)...)
		// One at a time would take 480 ms.
		time.Sleep(400 * time.Millisecond)
		r.assertAllInOrder()
		time.Sleep(shortWait)
		assert.Zero(t, h.rows("parkings"))
		assert.Zero(t, h.uncommitted())
	})
}

func TestAKeyWaitsBehindItsRetryThroughARestartWhileOthersGoOn(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		r := h.receiver(ordered)
		r.setAnswer(refusing(http.StatusServiceUnavailable, numbered{"stuck", 1}))
		stop := h.start()
		time.Sleep(shortWait)
		stuck := r.publish(5, "stuck")
		time.Sleep(time.Second)
		stop()
		assert.Zero(t, h.uncommitted())

		h.start()
		time.Sleep(shortWait)
		r.publish(5, "stuck", "other")
		time.Sleep(10 * time.Second)
		assert.Equal(t, upTo(1), r.got("stuck"))
		assert.Equal(t, upTo(5), r.got("other"))
		assert.Equal(t, 9, h.rows("parkings"), "only the key that waits is stored")

		r.setAnswer(acceptAll)
		time.Sleep(20 * time.Second)
		r.assertAllInOrder()
		var attempts []time.Time
		for _, request := range r.received() {
			if request.events[0] == (numbered{"stuck", 1}) {
				attempts = append(attempts, request.at)
			}
		}
		require.Len(t, attempts, 3)
		assert.InDelta(t, 10.05, attempts[1].Sub(attempts[0]).Seconds(), 0.05)
		assert.InDelta(t, 20.05, attempts[2].Sub(attempts[1]).Seconds(), 0.05)
		assert.Len(t, r.received(), 17)
		assert.EqualValues(t, 3, h.finalStates()[stuck[1]].GetAttemptCount())
		assert.Zero(t, h.rows("queued_deliveries")+h.rows("queued_keys")+h.rows("key_queues"))

		r.publish(5, "stuck")
		time.Sleep(time.Second)
		assert.Equal(t, 9, h.rows("parkings"), "the key goes around SQL again")
	})
}

func TestADeliveryThatFailsForGoodFreesItsKeyAndItsDuplicateIsNotSent(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		r := h.receiver(ordered)
		r.setAnswer(refusing(http.StatusBadRequest, numbered{"a", 0}))
		stop := h.start()
		time.Sleep(shortWait)
		events := r.events(3, "a")
		h.queue(slices.Concat(events, events[:1])...)
		time.Sleep(time.Second)
		assert.Equal(t, []int{1, 2}, r.got("a"))

		r.setAnswer(acceptAll)
		h.queue(events[0])
		time.Sleep(time.Second)
		stop()
		h.queue(events[0])
		h.start()
		time.Sleep(shortWait)
		h.queue(events[0])
		r.publish(1, "a")
		time.Sleep(time.Second)
		assert.Equal(t, []int{1, 2, 3}, r.got("a"))
		assert.Zero(t, h.uncommitted())
	})
}

func TestOrderedDeliveriesWaitForADisabledEndpointAndReplaysDoNot(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		r := h.receiver(ordered, func(e *endpoint.Endpoint) { e.DisabledState.DisabledReason = endpoint.Manual })
		h.start()
		time.Sleep(shortWait)
		r.publish(30, keyNames(3)...)
		h.queue(newDeliveries(r.id, 1, 1)...)
		time.Sleep(shortWait)
		assert.Empty(t, r.received())
		assert.Len(t, h.outcomes(), 1)
		assert.Zero(t, h.uncommitted())

		h.edit(r.id, func(e *endpoint.Endpoint) { e.DisabledState = e.DisabledState.Reenable(time.Now()) })
		r.publish(30, keyNames(4)...)
		time.Sleep(shortWait)
		r.assertAllInOrder()
		assert.Len(t, r.received(), 210)
	})
}

func TestGivingUpADeliveryOrSwitchingTheOrderOffFreesAKey(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		r := h.receiver(ordered)
		r.setAnswer(refusing(http.StatusServiceUnavailable, numbered{"a", 0}, numbered{"b", 0}))
		h.start()
		time.Sleep(shortWait)
		first := r.publish(4, "a", "b")[0]
		time.Sleep(time.Second)
		_, err := h.config.KeyQueue.Apply(t.Context(), keyqueue.Changes{End: []keyqueue.Row{{DeliveryID: first, EndpointID: r.id}}})
		require.NoError(t, err)
		time.Sleep(2 * sweepInterval)
		assert.Equal(t, []int{1, 2, 3}, r.got("a"))
		assert.Empty(t, r.got("b"))

		h.edit(r.id, func(e *endpoint.Endpoint) { e.Ordered = false })
		time.Sleep(2 * sweepInterval)
		assert.ElementsMatch(t, []int{1, 2, 3}, r.got("b"))
		r.setAnswer(acceptAll)
		time.Sleep(10 * time.Second)
		assert.Len(t, r.got("b"), 4)
		assert.Len(t, r.got("a"), 3)
	})
}

func TestALongLineBehindARequestThatHangsDoesNotFillTheWindow(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		id := h.endpoint(hang)
		h.edit(id, ordered)
		h.start()
		time.Sleep(shortWait)
		line := withPayloads(200_000, newDeliveries(id, 1, 60))
		for _, d := range line {
			d.Ordered = true
		}
		h.queue(line...)
		assertNeighbourIsServed(t, h)
		time.Sleep(shortWait)
		assert.Zero(t, h.uncommitted())
		assert.Len(t, h.requests(), 2)
	})
}

func TestRetriesThatHangLeaveHalfOfTheRequestsToOtherKeys(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		r := h.receiver(ordered)
		h.start()
		time.Sleep(shortWait)
		for _, key := range keyNames(6) {
			r.setAnswer(refusing(http.StatusServiceUnavailable, numbered{key, 0}))
			r.publish(1, key, "healthy")
			time.Sleep(100 * time.Millisecond)
			r.publish(1, "healthy")
		}
		r.setAnswer(func(events []numbered) (int, time.Duration) {
			return http.StatusOK, time.Duration(countIf(events[0].Key != "healthy")) * time.Hour
		})
		time.Sleep(12 * time.Second)
		r.publish(1, "healthy")
		time.Sleep(200 * time.Millisecond)
		assert.Equal(t, upTo(13), r.got("healthy"))
	})
}

func TestALaneThatKnowsTooManyKeysSendsAllThroughSQL(t *testing.T) {
	all := maxTotalIndexIDs
	known := keyIndex{totalIDs: &all, isComplete: true}
	for _, name := range keyNames(smallIndexIDs) {
		require.True(t, known.add(name))
	}
	assert.True(t, known.mayHave("key-7"))
	assert.False(t, known.mayHave("other"))
	known.add("one too many")
	assert.True(t, known.mayHave("other"))
	assert.Empty(t, known.ids)
	assert.Equal(t, maxTotalIndexIDs, all)
}

// storeKeys puts deliveries in their key queues, as an earlier owner of the partition would have.
func (h *harness) storeKeys(partition int32, deliveries []*hookferryv1.Delivery) {
	changes := keyqueue.Changes{Partitions: map[string]int32{}}
	for _, d := range deliveries {
		row := job{delivery: d, since: time.Now()}.queuedRow(h.Prefix.DeliveryRecord(d).Value)
		row.KeyID = keyqueue.KeyOf(d)
		changes.Add, changes.Partitions[row.EndpointID] = append(changes.Add, row), partition
	}
	_, err := h.config.KeyQueue.Apply(h.t.Context(), changes)
	require.NoError(h.t, err)
}

func TestEndpointsWithStoredKeysShareTheMemoryForReadingAhead(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		for range 8 {
			r := h.receiver(ordered)
			h.setPaused(r.id, true)
			h.storeKeys(0, r.events(1, "a"))
		}
		stop := h.start()
		time.Sleep(shortWait)
		lanes := h.sender.lanes
		lanes.update(func(time.Time) {
			lanes.backlog.prefetched += sharedPrefetch
			assert.Equal(t, sharedPrefetch/8, lanes.prefetchRoom(0))
		})
		stop()
	})
}

func TestAQueueOfAMissingPartitionIsSent(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		r := h.receiver(ordered)
		h.storeKeys(9, r.events(3, "a"))
		h.start()
		time.Sleep(shortWait + 2*orphanCheckInterval)
		r.assertAllInOrder()
	})
}

func TestAPullEndpointsDeliveriesGoToItsQueue(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		pull := func(e *endpoint.Endpoint) { e.Kind = endpoint.Pull }
		inOrder, anyOrder := h.receiver(pull, ordered), h.receiver(pull)
		queued := make(chan string, 100)
		h.config.Queued = func(endpointIDs []string) {
			for _, id := range endpointIDs {
				queued <- id
			}
		}
		h.setPaused(anyOrder.id, true)
		h.start()
		time.Sleep(shortWait)
		want := map[string][]string{inOrder.id: inOrder.publish(20, "a"), anyOrder.id: anyOrder.publish(20, "a")}
		time.Sleep(shortWait)
		assert.Equal(t, inOrder.id, <-queued)
		h.setPaused(anyOrder.id, false)
		time.Sleep(shortWait)

		assert.Empty(t, h.requests())
		assert.Zero(t, h.uncommitted()+h.rows("backlog"))
		assert.Equal(t, 21, h.rows("queued_keys"))
		for id, deliveryIDs := range want {
			rows, _, err := h.config.KeyQueue.Due(t.Context(), keyqueue.Want{EndpointID: id, Now: time.Now(), Rows: 100, Run: 100, Bytes: 1 << 20})
			require.NoError(t, err)
			var got []string
			for _, row := range rows {
				got = append(got, row.DeliveryID)
			}
			assert.Equal(t, deliveryIDs, got)
		}
	})
}

// TestOrderHoldsThroughFaults plays seeded mixes of failures, duplicates, pauses, outages of SQL, restarts, senders that lose Kafka,
// early attempts, and batches that are switched on and off.
func TestOrderHoldsThroughFaults(t *testing.T) {
	for seed := range uint64(kafkatest.Seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			withHarness(t, func(t *testing.T, h *harness) { playOrderFaults(t, h, seed) })
		})
	}
}

// tryKeysNow brings the retries of an endpoint's keys forward, as the api service does.
func (h *harness) tryKeysNow(endpointID string) {
	rows, _, err := h.config.KeyQueue.Due(h.t.Context(), keyqueue.Want{EndpointID: endpointID, Now: keyqueue.Forever, Rows: 100, Bytes: 1 << 20, Run: 1})
	require.NoError(h.t, err)
	rows = slices.DeleteFunc(rows, func(row keyqueue.Row) bool { return !row.DueAt.After(time.Now()) })
	for i := range rows {
		rows[i].DueAt, rows[i].ExtraAttempts = time.Now(), rows[i].ExtraAttempts+1
	}
	_, err = h.config.KeyQueue.Apply(h.t.Context(), keyqueue.Changes{Reschedule: rows})
	require.NoError(h.t, err)
}

func playOrderFaults(t *testing.T, h *harness, seed uint64) {
	random, answers := rand.New(rand.NewPCG(seed, 1)), rand.New(rand.NewPCG(seed, 2))
	r := h.receiver(ordered)
	if seed%2 == 1 {
		h.edit(r.id, batched(8))
	}
	refusals := map[numbered]int{}
	r.setAnswer(func(events []numbered) (int, time.Duration) {
		switch chance := answers.IntN(100); {
		case chance < 4 && refusals[events[0]] < 2:
			refusals[events[0]]++
			return http.StatusServiceUnavailable, time.Millisecond
		case chance < 6:
			return http.StatusBadRequest, time.Millisecond
		case chance < 8:
			return http.StatusOK, 3 * time.Second
		}
		return http.StatusOK, time.Duration(1+answers.IntN(20)) * time.Millisecond
	})

	var link *kafkatest.Link
	start := func() func() {
		link = h.NewLink()
		writer, err := kafka.NewWriter(link.Cluster)
		require.NoError(t, err)
		t.Cleanup(writer.Close)
		h.config.Kafka = writer
		stop := h.start()
		// Two live members never meet, and none leaves while it joins: the client would wait for a mutex, which stops virtual time.
		for len(h.sender.backlog.ownersByPartition()) < 2 {
			time.Sleep(100 * time.Millisecond)
		}
		return stop
	}
	h.config.Drain = shortWait
	stop := start()
	var all []*hookferryv1.Delivery
	publish := func() {
		events := r.events(1+random.IntN(4), keyNames(1+random.IntN(6))...)
		all = append(all, events...)
		h.queue(events...)
		time.Sleep(time.Duration(random.IntN(400)) * time.Millisecond)
	}
	for range 24 {
		switch publish(); random.IntN(10) {
		case 0:
			began := time.Now()
			stop()
			assert.Less(t, time.Since(began), h.config.Drain, "a stop waits only for work that is under way, in virtual time")
			stop = start()
		case 1:
			// It goes on sending and writing SQL, as a sender that was frozen does.
			link.Cut()
			previous := stop
			stop = start()
			publish()
			previous()
		case 2:
			h.queue(all[max(len(all)-15, 0):]...)
		case 3:
			h.setPaused(r.id, true)
			publish()
			h.setPaused(r.id, false)
		case 4:
			events := r.events(3, keyNames(3)...)
			all = append(all, events...)
			restore := h.breakSQL()
			h.queue(events...)
			time.Sleep(3 * time.Second)
			restore()
		case 5:
			time.Sleep(10 * time.Second)
		case 6:
			h.edit(r.id, func(e *endpoint.Endpoint) {
				if e.Batch.On() {
					e.Batch = endpoint.Batch{}
				} else {
					batched(8)(e)
				}
			})
		case 7:
			h.tryKeysNow(r.id)
		}
	}
	for deadline := time.Now().Add(10 * time.Minute); (h.uncommitted() > 0 || h.rows("queued_deliveries") > 0) && time.Now().Before(deadline); {
		time.Sleep(shortWait)
	}
	stop()
	require.False(t, h.health(r.id).Disabled())
	require.Zero(t, h.uncommitted())
	require.Zero(t, h.rows("queued_deliveries"))

	final, numbers := h.finalStates(), map[string]int{}
	for _, d := range all {
		key := d.GetEvent().GetOrderingKey()
		if state := final[d.GetId()]; state.GetStatus() != delivery.Failed {
			require.Equal(t, delivery.Delivered, state.GetStatus())
			require.Contains(t, r.got(key), numbers[key])
		}
		numbers[key]++
	}
	for key := range numbers {
		assert.IsIncreasing(t, r.got(key), key)
	}
	assert.Zero(t, h.rows("queued_keys"))
	assert.Zero(t, h.sender.lanes.backlog.prefetched)
}

func TestSwitchingTheOrderOffReleasesALongLineThatIsMoving(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		r := h.receiver(ordered)
		r.setAnswer(func([]numbered) (int, time.Duration) { return http.StatusOK, time.Second })
		h.start()
		time.Sleep(shortWait)
		r.publish(60, "a")
		time.Sleep(shortWait)
		h.edit(r.id, func(e *endpoint.Endpoint) { e.Ordered = false })
		// One at a time would take 55 s more.
		time.Sleep(25 * time.Second)
		assert.Len(t, r.got("a"), 60)
		assert.Len(t, r.received(), 60)
	})
}

func TestAStoredKeyDoesNotWaitBehindRetriesThatHang(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		r := h.receiver(ordered)
		r.setAnswer(func(events []numbered) (int, time.Duration) {
			return http.StatusOK, time.Millisecond + time.Duration(countIf(events[0].Key != "healthy"))*5*time.Second
		})
		retries := r.events(1, keyNames(40)...)
		for _, d := range retries {
			d.Attempt = 2
		}
		h.storeKeys(0, slices.Concat(retries, r.events(20, "healthy")))
		h.start()
		time.Sleep(2 * shortWait)
		assert.Equal(t, upTo(20), r.got("healthy"))
		time.Sleep(2 * time.Minute)
		r.assertAllInOrder()
	})
}

func TestStoredKeysStopWhileKafkaDoesNotTakeTheirOutcomes(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		r := h.receiver(ordered)
		h.setPaused(r.id, true)
		h.storeKeys(0, r.events(1, keyNames(2000)...))
		link := h.linkOutcomes()
		h.start()
		time.Sleep(shortWait)
		link.Cut()
		h.setPaused(r.id, false)
		time.Sleep(shortWait)
		assert.Greater(t, len(h.requests()), maxUnfinishedWeight)
		assert.Less(t, len(h.requests()), maxUnfinishedWeight+prefetchJobs+10)

		link.Restore()
		time.Sleep(3 * shortWait)
		assert.Equal(t, 2000, h.countFinal(delivery.Delivered))
		assert.Zero(t, h.rows("queued_deliveries"))
	})
}

func TestLanesWithoutSlotsHoldNoRowsBeyondTheLimit(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		h.start()
		time.Sleep(shortWait)
		lanes := h.sender.lanes
		lanes.update(func(time.Time) { lanes.backlog.prefetched += 2 * sharedPrefetch })
		var endpointIDs []string
		for range 12 {
			id := h.endpoint(hang)
			h.edit(id, ordered)
			endpointIDs = append(endpointIDs, id)
			h.storeKeys(0, withPayloads(500_000, newDeliveries(id, 1, 1)))
		}
		time.Sleep(3 * sweepInterval)
		assert.Len(t, h.requests(), 7, "they fill three quarters of the slots")
		lanes.update(func(time.Time) { assert.Equal(t, 2*sharedPrefetch, lanes.backlog.prefetched) })

		for _, id := range endpointIDs {
			h.setResponder(id, promptly)
		}
		time.Sleep(time.Minute)
		assert.Equal(t, 12, h.countFinal(delivery.Delivered))
	})
}

func TestOrderedLanesThatWaitForASlotNeedNoTimerAndAreStoredIfTheyFillTheWindow(t *testing.T) {
	withHarness(t, func(t *testing.T, h *harness) {
		h.config.MaxInFlight = 4
		h.start()
		time.Sleep(shortWait)
		const endpoints = 40
		queue := func(bytes int) {
			for range endpoints {
				id := h.endpoint(hang)
				h.edit(id, ordered)
				d := withPayloads(bytes, newDeliveries(id, 1, 1))[0]
				d.Ordered = true
				h.queue(d)
			}
			time.Sleep(shortWait)
		}
		queue(10)
		lanes := h.sender.lanes
		lanes.update(func(time.Time) { assert.LessOrEqual(t, len(lanes.timers), h.config.MaxInFlight) })
		assert.Zero(t, h.rows("queued_deliveries"))

		queue(500_000)
		assert.Greater(t, h.rows("queued_deliveries"), endpoints)
	})
}
