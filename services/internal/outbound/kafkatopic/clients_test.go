package kafkatopic

import (
	"maps"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/outbound/queue/queuetest"
)

func TestAClientClosesWhenIdleOrEdited(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		n := newNetwork(t, b)
		to := n.destination(t)
		var attempts sync.WaitGroup
		for range 2 * maxIdleConns {
			attempts.Go(func() {
				result, err := to.Send(t.Context(), queuetest.Request("", `1`))
				if assert.NoError(t, err) {
					assert.Equal(t, profile.Delivered, result.Verdict)
				}
			})
		}
		attempts.Wait()
		require.LessOrEqual(t, int(n.open.Load()), maxIdleConns)

		n.settings.Brokers = []string{b.Brokers[0], "other.test:9092"}
		dials := len(n.dials())
		queuetest.Deliver(t, n.destination(t), queuetest.Request("", `1`))
		require.EqualValues(t, 1, n.open.Load())

		test := queuetest.Request("", `1`)
		test.Test = true
		queuetest.Deliver(t, n.destination(t), test)
		require.Len(t, n.dials(), dials+2, "the edit and the test each connect anew")
		require.EqualValues(t, 1, n.open.Load())

		time.Sleep(idleTimeout)
		synctest.Wait()
		require.Zero(t, n.open.Load())
		require.Empty(t, n.clients.byEndpoint)
		require.Empty(t, n.clients.byTenant)
		require.Zero(t, n.clients.all.bytes)
	})
}

func TestOneTenantCannotTakeEveryClient(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		const roomForOne = clientBytes + 24<<10
		n := newNetwork(t, b)
		n.clients = newClients(4*roomForOne, 2*roomForOne)
		deliver := func(tenant string, endpoints int) []string {
			for i := range endpoints {
				r := queuetest.Request("", `1`)
				r.Delivery.Event.Tenant, r.Delivery.EndpointId = tenant, tenant+strconv.Itoa(i)
				queuetest.Deliver(t, n.destination(t), r)
			}
			require.Len(t, n.clients.byEndpoint, int(n.open.Load()))
			return slices.Sorted(maps.Keys(n.clients.byEndpoint))
		}
		deliver("quiet", 1)
		require.Equal(t, []string{"busy8", "busy9", "quiet0"}, deliver("busy", 10))
		require.Equal(t, []string{"busy8", "busy9", "third0", "third1"}, deliver("third", 2))
	})
}

func TestAddedPartitionsAreNoticed(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		n := newNetwork(t, b)
		to := n.destination(t)
		receipt := func() string { return queuetest.Deliver(t, to, queuetest.Request("abc", `1`)).GetResponse().GetBody() }
		require.Contains(t, receipt(), `"partition":3`)
		_, err := b.Admin().UpdatePartitions(t.Context(), 5, n.settings.Topic)
		require.NoError(t, err)
		for range 2 {
			time.Sleep(maxLeadersAge / 2)
			receipt()
		}
		time.Sleep(time.Second)
		require.Contains(t, receipt(), `"partition":2`)
		require.Len(t, n.dials(), 1)
	})
}
