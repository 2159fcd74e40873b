package consumer_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

func TestBrokersThatDemandALongerSessionTimeoutGetIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := kafkatest.Fake(t, kfake.GroupMinSessionTimeout(30*time.Second))
		require.NoError(t, b.Write(t.Context(), &kgo.Record{Topic: b.Prefix.Deliveries()}, &kgo.Record{Topic: b.Prefix.Events()}))
		more := make(chan []string, 1)
		more <- []string{b.Prefix.Events()}

		tasks := join(t, b.Cluster, func(config *consumer.Config) { config.MoreTopics = more }).take(t, 2)
		assert.ElementsMatch(t, []string{b.Prefix.Deliveries(), b.Prefix.Events()}, []string{tasks[0].Topic, tasks[1].Topic})
	})
}
