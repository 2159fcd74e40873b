package repair_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// addLetters stores a valid event of each tenant as a dead letter.
func (f fixture) addLetters(t *testing.T, tenants ...string) (letterIDs []string) {
	t.Helper()
	for i, tenant := range tenants {
		letter := topics.DeadLetter{
			Topic: f.Kafka.Prefix.Events(), Offset: int64(i), Timestamp: time.Now().Add(-time.Minute),
			Value: fmt.Appendf(nil, `{"tenant": %q, "type": "order.paid", "data": 1}`, tenant),
		}
		require.NoError(t, f.Store.DeadLetters.Add(t.Context(), []topics.DeadLetter{letter}))
		letterIDs = append(letterIDs, letter.ID())
	}
	return letterIDs
}

func (f fixture) awaitCounts(t *testing.T, id string) (done, skipped int64) {
	t.Helper()
	f.waitForText(t, id, "completed")
	job, err := f.Repairs.Get(t.Context(), id)
	require.NoError(t, err)
	return job.Done, job.Skipped
}

func TestAnErasedTenantsLetterIsNotRepublishedBeforeItIsPurged(t *testing.T) {
	f := newFixture(t)
	letterIDs := f.addLetters(t, "erased", "kept", "erased")
	require.NoError(t, f.Tenants.Erase(t.Context(), "erased"))
	require.ErrorIs(t, f.DeadLetters.Republish(t.Context(), letterIDs[0]), control.NotFoundError("dead letter"))

	kafkatest.Start(t, f.work)
	done, skipped := f.awaitCounts(t, f.start(t, controldb.RepairRequest{Kind: controldb.RepairRepublish}))
	assert.Equal(t, []int64{1, 2}, []int64{done, skipped})
	letter, err := f.Store.DeadLetters.Get(t.Context(), letterIDs[0])
	require.NoError(t, err)
	assert.Zero(t, letter.ClaimedUntil, "a skipped letter is released")
}

func TestARepairAndARequestDoNotBothPublishALetter(t *testing.T) {
	f := newFixture(t)
	letterIDs := f.addLetters(t, "a", "b")
	// Kafka holds records until proceed is closed.
	publishing, proceed := make(chan struct{}), make(chan struct{})
	notePublishing := sync.OnceFunc(func() { close(publishing) })
	f.broker.Fake.ControlKey(kmsg.Produce.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		notePublishing()
		f.broker.Fake.SleepControl(func() { <-proceed })
		return nil, nil, false
	})
	var request errgroup.Group
	request.Go(func() error { return f.DeadLetters.Republish(t.Context(), letterIDs[0]) })
	<-publishing

	kafkatest.Start(t, f.work)
	id := f.start(t, controldb.RepairRequest{Kind: controldb.RepairRepublish})
	func() {
		defer close(proceed)
		f.waitForText(t, id, "waiting for a dead letter")
	}()
	require.NoError(t, request.Wait())
	done, skipped := f.awaitCounts(t, id)
	assert.Equal(t, []int64{1, 0}, []int64{done, skipped})
}

func TestASourcesLettersAreRepublishedExactlyAndNoFasterThanFanoutReads(t *testing.T) {
	f, at := newFixture(t), time.Now().Add(-time.Minute)
	binary := []byte{0, 0xff, 0xfe, 0}
	// An all-default Protobuf record is empty, which is not a tombstone.
	letters := []topics.DeadLetter{
		{Topic: "orders", Offset: 201, Timestamp: at, Key: binary, Value: binary},
		{Topic: "orders", Offset: 200, Timestamp: at, Value: []byte{}, Headers: []kgo.RecordHeader{{Key: "__value_schema_id", Value: binary}}},
	}
	for offset := range int64(100) {
		letters = append(letters, topics.DeadLetter{Topic: "orders", Offset: offset, Timestamp: at, Value: make([]byte, topics.RepublishAheadBytes/95)})
	}
	require.NoError(t, f.Store.DeadLetters.Add(t.Context(), letters))
	id := f.start(t, controldb.RepairRequest{Kind: controldb.RepairRepublish})
	kafkatest.Start(t, f.work)
	f.waitForText(t, id, "waiting for the fanout")

	bySize := map[int]*kgo.Record{}
	for _, record := range f.broker.Read(t, f.Kafka.Prefix.Events(), 100) {
		bySize[len(record.Value)] = record
	}
	assert.Equal(t, [][]byte{binary, binary}, [][]byte{bySize[len(binary)].Key, bySize[len(binary)].Value})
	assert.NotNil(t, bySize[0].Value)
	assert.Equal(t, binary, bySize[0].Headers[0].Value)
}

func TestAStopDoesNotLeaveRepublishedLettersUnmarked(t *testing.T) {
	f := newFixture(t)
	letter := topics.DeadLetter{Topic: f.Kafka.Prefix.Events(), Timestamp: time.Now().Add(-time.Minute), Value: []byte("{}")}
	require.NoError(t, f.Store.DeadLetters.Add(t.Context(), []topics.DeadLetter{letter}))
	f.start(t, controldb.RepairRequest{Kind: controldb.RepairRepublish})

	ctx, stop := context.WithTimeout(t.Context(), kafkatest.Timeout)
	defer stop()
	f.broker.Fake.ControlKey(kmsg.Produce.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		stop()
		return nil, nil, false
	})
	require.NoError(t, f.work(ctx))

	f.broker.Read(t, letter.Topic, 1)
	left, err := f.Store.DeadLetters.List(t.Context(), controldb.DeadLetterFilter{NotRepublished: true}, storage.Page{Limit: 1})
	require.NoError(t, err)
	assert.Empty(t, left.Items)
}
