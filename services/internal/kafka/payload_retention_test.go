package kafka_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

func TestATopicIsNotShortenedPastWhatTheProjectorHasRead(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		ctx, client, now := t.Context(), b.Client(t), time.Now()
		oldest, err := b.OldestLogRecord(ctx, now)
		require.NoError(t, err)
		assert.Equal(t, now.UnixMilli(), oldest.UnixMilli())
		unread := &kgo.Record{Topic: b.Prefix.Log(), Timestamp: now.Add(-time.Hour)}
		require.NoError(t, client.ProduceSync(ctx, unread).FirstErr())
		oldest, err = b.OldestLogRecord(ctx, now)
		require.NoError(t, err)
		assert.Equal(t, unread.Timestamp.UnixMilli(), oldest.UnixMilli())

		cluster := b.Cluster
		cluster.PayloadRetention = 10 * time.Hour
		tooLong := func(alter bool) []kafka.LongRetention {
			left, err := cluster.LimitPayloadRetention(ctx, client, alter)
			require.NoError(t, err)
			return left
		}
		require.Eventually(t, func() bool { return len(tooLong(false)) == 2 }, kafkatest.Timeout, 50*time.Millisecond)
		assert.Contains(t, tooLong(false)[0].Fix, "--topic "+b.Prefix.Log()+" --add-config retention.ms=32400000,segment.ms=3600000")

		left := tooLong(true)
		require.Len(t, left, 1, "the dead topic is empty")
		require.ErrorIs(t, left[0].Cause, kafka.ErrProjectorBehind)

		read := kadm.Offsets{}
		read.AddOffset(unread.Topic, unread.Partition, unread.Offset+1, -1)
		require.NoError(t, b.Admin().CommitAllOffsets(ctx, b.Prefix.Group(topics.Projector), read))
		assert.Empty(t, tooLong(true))
		require.Eventually(t, func() bool { return len(tooLong(false)) == 0 }, kafkatest.Timeout, 50*time.Millisecond)
	})
}
