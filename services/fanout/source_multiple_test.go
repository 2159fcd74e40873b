package fanout

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// typed is a source whose events have that type. more is further keys, each with a comma after it.
func (o *orders) typed(eventType, start, more string) string {
	return fmt.Sprintf(`{topic: %s, start: "%s", %s tenant: '"acme"', type: '"%s"', id: key}`, o.topic, start, more, eventType)
}

func sourcesOf(sources ...string) string { return "sources: [" + strings.Join(sources, ", ") + "]\n" }

func (o *orders) firstDeadLetter() topics.DeadLetter {
	return topics.DecodeDeadLetter(o.Read(o.t, o.Prefix.Dead(), 1)[0])
}

// republish does what the repair does with a source's dead letter.
func (o *orders) republish(letter topics.DeadLetter) {
	headers := append(letter.Headers, kgo.RecordHeader{Key: topics.SourceTopicHeader, Value: []byte(letter.Topic)})
	require.NoError(o.t, o.Write(o.t.Context(), &kgo.Record{Topic: o.Prefix.Events(), Key: letter.Key, Value: letter.Value, Headers: headers}))
}

func TestEachSourceOfATopicHasItsOwnStart(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		o := newOrders(t, b)
		o.create()
		o.produce(0, "history", time.Now())
		cutover := time.Now().Add(time.Minute)
		sources := []string{o.typed("new", "latest", ""), o.typed("all", "earliest", ""), o.typed("planned", cutover.Format(time.RFC3339), "")}
		stop := o.runWith(sourcesOf(sources...))
		o.expectAll("all history")
		o.produce(0, "1", time.Now())
		o.expectAll("all 1", "new 1")
		time.Sleep(time.Until(cutover))
		o.produce(0, "2", time.Now())
		o.expectAll("all 2", "new 2", "planned 2")
		time.Sleep(time.Minute)
		stop()

		o.produce(0, "3", time.Now())
		sources = append(sources, o.typed("added", "latest", "name: added,"))
		stop = o.runWith(sourcesOf(sources...))
		o.expectAll("all 3", "new 3", "planned 3")
		o.produce(0, "4", time.Now())
		o.expectAll("all 4", "new 4", "planned 4", "added 4")
		o.finish(stop, 13)
	})
}

func TestAnAddedSourceCannotStartInHistoryThatHasBeenRead(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		o := newOrders(t, b)
		o.create()
		o.produce(0, "1", time.Now())
		first := o.typed("first", "earliest", "name: first,")
		stop := o.runWith(sourcesOf(first))
		o.expect("1")
		stop()

		err := ResolveStarts(t.Context(), o.config(sourcesOf(o.typed("added", "earliest", ""), first)))
		require.ErrorContains(t, err, "the source #1 of the topic "+o.topic+" is new, and its start cannot be honoured")

		o.produce(0, "2", time.Now())
		stop = o.runWith(sourcesOf(o.typed("added", "latest", ""), first))
		o.expectAll("first 2")
		o.produce(0, "3", time.Now())
		o.expectAll("first 3", "added 3")
		o.finish(stop, 4)
	})
}

func TestADeadLetterGoesBackToItsSourceAlone(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		o := newOrders(t, b)
		o.create()
		o.produce(0, "1", time.Now())
		stop := o.runWith(sourcesOf(o.typed("good", "earliest", ""), o.typed("broken", "earliest", "filter: value.missing,")))
		o.expectAll("good 1")
		letter := o.firstDeadLetter()
		stop()

		o.republish(letter)
		stop = o.runWith(sourcesOf(o.typed("good", "earliest", ""), o.typed("fixed", "earliest", "")))
		o.expectAll("fixed 1")
		o.finish(stop, 2)
	})
}

func TestSourcesOfOneTopicHaveTheirOwnIDs(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		o := newOrders(t, b)
		const mapping = `start: latest, tenant: '"acme"', type: '"paid"'}`
		f := newFanout(o.config(sourcesOf("{topic_pattern: 'ord.+', "+mapping, "{name: audit, topic: orders, "+mapping, "{topic: orders, "+mapping)))
		record := &kgo.Record{Topic: "orders", Partition: 3, Offset: 7, Value: []byte("1"), Timestamp: time.UnixMilli(1.8e12)}
		idsOf := func(e acceptedEvent) []string {
			return []string{e.GetId(), e.deriveID(ids.Ref, ""), e.deriveID(ids.Delivery, "ep")}
		}
		byLabel, distinct := map[string][]string{}, map[string]bool{}
		for _, origin := range f.reader.Origins(record) {
			e, err := f.accept(record, origin, record.Timestamp)
			require.NoError(t, err)
			byLabel[origin.Label] = idsOf(e)
			for _, id := range append(idsOf(e), topics.DecodeDeadLetter(b.DeadRecord(e.asDeadLetter(), assert.AnError)).ID()) {
				distinct[id] = true
			}

			moved, err := f.overflowRecord(e)
			require.NoError(t, err)
			restored, err := f.restore(moved)
			require.NoError(t, err)
			assert.Equal(t, idsOf(e), idsOf(restored))
		}
		assert.Len(t, distinct, 3*4)
		partition := strconv.Itoa(int(record.Partition))
		assert.Equal(t, []string{
			ids.Event.Derive(record.Timestamp, 7, "orders", partition),
			ids.Ref.Derive(record.Timestamp, 7, "orders", partition, ""),
			ids.Delivery.Derive(record.Timestamp, 7, "orders", partition, "ep"),
		}, byLabel["#1"], "as when a topic could have only one source")
	})
}

func TestASourceKeepsItsStartWhenTheOtherIsRemoved(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		o := newOrders(t, b)
		o.create()
		o.produce(0, "history", time.Now())
		kept := o.typed("kept", "latest", "name: kept,")
		require.NoError(t, ResolveStarts(t.Context(), o.config(sourcesOf(o.typed("removed", "earliest", ""), kept))))
		o.produce(0, "new", time.Now())
		stop := o.runWith(sourcesOf(kept))
		o.expect("new")
		o.finish(stop, 1)
	})
}
