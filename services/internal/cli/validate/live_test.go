package validate_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

func TestLiveShowsTheLatestRecordsAndLeavesNoTrace(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, broker *kafkatest.Broker) {
		stem := "shop-" + string(broker.Prefix)
		admin := kadm.NewClient(broker.Client(t))
		for _, name := range []string{"orders", "empty"} {
			kafkatest.EnsureTopic(t, admin, stem+"."+name, 3)
		}
		producer, start := broker.Client(t, kgo.TransactionalID(stem), kgo.RecordPartitioner(kgo.ManualPartitioner())), time.Now()
		produce := func(commit kgo.TransactionEndTry, values ...string) {
			require.NoError(t, producer.BeginTransaction())
			for i, value := range values {
				start = start.Add(time.Millisecond)
				record := &kgo.Record{Topic: stem + ".orders", Partition: int32(i % 2), Key: []byte("acme"), Value: []byte(value), Timestamp: start}
				require.NoError(t, producer.ProduceSync(t.Context(), record).FirstErr())
			}
			require.NoError(t, producer.EndTransaction(t.Context(), commit))
		}
		produce(kgo.TryCommit, `{"n": 0}`, "not JSON", `{"n": 1, "risk": 1}`, `{"n": 2}`)
		produce(kgo.TryAbort, `{"n": "aborted"}`)
		// Kafka writes a transaction's markers after it has responded.
		require.Eventually(t, func() bool {
			ends, err := admin.ListCommittedOffsets(t.Context(), stem+".orders")
			return err == nil && ends[stem+".orders"][0].Offset == 5 && ends[stem+".orders"][1].Offset == 3
		}, time.Minute, 10*time.Millisecond)

		live := func(selector, topic string, count int) (string, error) {
			p, shown := newPreview(t, fmt.Sprintf(`sources: [{%s, start: latest, tenant: key, type: key, omit: [risk, gone]}]`, selector))
			err := p.Live(t.Context(), broker.Cluster, topic, count)
			return shown.String(), err
		}
		pattern := "topic_pattern: '" + stem + `\..+'`
		shown, err := live(pattern, "", 2)
		require.NoError(t, err)
		assert.Regexp(t, `(?s)empty has no records.*\(partition 0, offset 1\).*\{"n": 1\}.*\{"n": 2\}.*Records: 2. Events: 2. Skipped: 0. Dead letters: 0.`, shown)
		assert.Contains(t, shown, "omit's path gone matches nothing")
		assert.Equal(t, 1, strings.Count(shown, "Warning"), "one record has risk")

		shown, err = live(pattern, stem+".orders", 10)
		require.ErrorContains(t, err, "(partition 1, offset 0), the record would be a dead letter: value: not valid JSON")
		assert.Contains(t, shown, "Records: 4. Events: 3. Skipped: 0. Dead letters: 1.")

		_, err = live(pattern, stem+".empty", 1)
		require.ErrorContains(t, err, "there is no record")
		_, err = live("topic: "+stem+".missing", "", 1)
		require.ErrorContains(t, err, "the topic does not exist")

		topics, err := admin.ListTopics(kadm.WithAuthorizedOps(t.Context())) // This option bypasses the metadata cache.
		require.NoError(t, err)
		assert.False(t, topics.Has(stem+".missing"))
		groups, err := admin.ListGroups(t.Context())
		require.NoError(t, err)
		assert.NotContains(t, strings.Join(groups.Groups(), " "), broker.Prefix)
	})
}
