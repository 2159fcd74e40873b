package fanout

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

func TestAWrongTimestampGivesTheTimeOfTheFirstRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
		time.Sleep(time.Until(now))
		f, history := fanoutWithASource(t), now.AddDate(0, -3, 0)
		f.Positions = storetest.SQLite(t).Sources
		// The Kafka client converts in this way, and so overflows.
		asRead := func(millis int64) time.Time { return time.Unix(0, millis*1e6) }
		wanted := map[*consumer.Task]time.Time{}
		for timestamp, want := range map[time.Time]time.Time{
			asRead(-1): now, asRead(0): now, asRead(now.Unix()): now, asRead(now.UnixMicro()): now, asRead(now.UnixNano()): now,
			history.Add(551616): now, history: history,
		} {
			for _, topic := range []string{"orders", f.reader.Events} {
				record := &kgo.Record{Topic: topic, Offset: int64(len(wanted)), Timestamp: timestamp, Value: []byte(`{"tenant": "a", "type": "b", "data": 1}`)}
				wanted[&consumer.Task{Record: record}] = want
			}
		}
		read := func(task *consumer.Task) acceptedEvent {
			reads, err := f.recordFirstReads(t.Context(), []*consumer.Task{task})
			require.NoError(t, err)
			e, err := f.acceptFirst(task.Record, reads.arrival(task.Record))
			require.NoError(t, err)
			return e
		}
		first := map[*consumer.Task]acceptedEvent{}
		for task, want := range wanted {
			first[task] = read(task)
			assert.Equal(t, want, first[task].GetOccurredAt().AsTime(), "%s on %s", task.Timestamp, task.Topic)

			letter, later := first[task].asDeadLetter(), now.Add(time.Hour)
			republished := &kgo.Record{Timestamp: later, Headers: topics.WithFirstArrival(letter.Headers, letter.Timestamp)}
			assert.Equal(t, want, defaultTime(republished, later).UTC(), "%s, republished", task.Timestamp)
		}

		time.Sleep(10 * time.Minute)
		for task, was := range first {
			moved, err := f.overflowRecord(read(task))
			require.NoError(t, err)
			again, err := f.restore(moved)
			require.NoError(t, err)
			assert.True(t, proto.Equal(was.Event, again.Event), "%v became %v", was.Event, again.Event)
			assert.Equal(t, was.deriveID(ids.Delivery, "ep"), again.deriveID(ids.Delivery, "ep"))
		}
	})
}
