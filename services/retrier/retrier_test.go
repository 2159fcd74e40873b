package retrier

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// onTime is how much virtual time a release may take.
const onTime = 500 * time.Millisecond

func newDelivery(attempt int32, delay time.Duration) *hookferryv1.Delivery {
	now := time.Now()
	return &hookferryv1.Delivery{
		Id: ids.Delivery.New(now), EndpointId: ids.Endpoint.New(now), EventRef: ids.Ref.New(now),
		Event:   &hookferryv1.Event{Tenant: "acme", Type: "order.paid", Id: "order-1", Data: []byte(`{}`)},
		Attempt: attempt, DueAt: timestamppb.New(now.Add(delay)),
	}
}

func start(t *testing.T, b *kafkatest.Broker) (stop func()) {
	return kafkatest.Start(t, func(ctx context.Context) error { return Run(ctx, Config{Kafka: b.Writer, Drain: time.Second}) })
}

func schedule(t *testing.T, b *kafkatest.Broker, attempt int32, delay time.Duration) *hookferryv1.Delivery {
	t.Helper()
	d := newDelivery(attempt, delay)
	require.NoError(t, b.Write(t.Context(), b.Prefix.RetryRecord(d, delay)))
	return d
}

// sender reads the deliveries topic as the sender would.
func sender(t *testing.T, b *kafkatest.Broker) *kgo.Client {
	return b.Client(t, kgo.ConsumeTopics(b.Prefix.Deliveries()))
}

// nextRelease waits for a release, and checks that it was neither early nor late.
func nextRelease(t *testing.T, sender *kgo.Client) *hookferryv1.Delivery {
	t.Helper()
	record := kafkatest.Poll(t, sender, 1, time.Hour)[0]
	d, err := topics.DecodeDelivery(record.Value)
	require.NoError(t, err)
	due := d.GetDueAt().AsTime()
	assert.WithinRange(t, time.Now(), due, due.Add(onTime))
	assert.WithinRange(t, record.Timestamp, due.Truncate(time.Millisecond), time.Now())
	assert.Equal(t, d.GetEndpointId(), string(record.Key))
	return d
}

func countReleased(b *kafkatest.Broker) (count int) {
	for _, partition := range b.Fake.PartitionInfos(b.Prefix.Deliveries()) {
		count += int(partition.HighWatermark)
	}
	return count
}

func TestTheDefaultScheduleThroughTheDelayTopics(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		start(t, b)
		released, began := sender(t, b), time.Now()
		var seconds []int
		for d := newDelivery(1, 0); ; d = nextRelease(t, released) {
			seconds = append(seconds, int(time.Since(began).Seconds()))
			step := delivery.DecideRetry(d, b.Profiles.Default(), delivery.Result{Verdict: profile.Retry, EndedAt: time.Now()})
			if step.Retry == nil {
				break
			}
			require.NoError(t, b.Write(t.Context(), b.Prefix.RetryRecord(step.Retry, step.Delay)))
		}
		assert.Equal(t, []int{0, 10, 30, 70, 150, 310}, seconds)
	})
}

func TestAHalfHourDelayAcrossARebalance(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		group := b.Prefix.Group(topics.Retrier)
		// Enough endpoints to have some on each partition.
		var waiting []string
		for range 20 {
			waiting = append(waiting, schedule(t, b, 4, 30*time.Minute).GetId())
		}
		stopFirst := start(t, b)
		time.Sleep(time.Minute)
		start(t, b)
		time.Sleep(time.Minute)
		require.Len(t, b.Fake.GroupInfo(group).Members, 2)
		stopFirst()
		time.Sleep(time.Minute)
		settled := b.Fake.GroupInfo(group)
		require.Len(t, settled.Members, 1)

		var got []string
		for released := sender(t, b); len(got) < len(waiting); {
			got = append(got, nextRelease(t, released).GetId())
		}
		assert.ElementsMatch(t, waiting, got)

		time.Sleep(time.Minute)
		assert.Equal(t, len(waiting), countReleased(b), "a former owner releases nothing")
		assert.Equal(t, settled.Epoch, b.Fake.GroupInfo(group).Epoch, "the member stayed in its group")
	})
}

func TestALongBacklogDelaysNoOtherTopic(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		// More than one partition's share of the window, so that it is paused.
		const backlog = 15_000
		long := newDelivery(2, time.Minute)
		records := make([]*kgo.Record, backlog)
		for i := range records {
			records[i] = b.Prefix.RetryRecord(long, time.Minute)
		}
		require.NoError(t, b.Write(t.Context(), records...))
		start(t, b)
		time.Sleep(10 * time.Second)

		short := schedule(t, b, 2, 5*time.Second)
		assert.Equal(t, short.GetId(), nextRelease(t, sender(t, b)).GetId())

		time.Sleep(time.Until(long.GetDueAt().AsTime()) - time.Millisecond)
		assert.Equal(t, 1, countReleased(b))
		time.Sleep(5 * time.Second)
		assert.Equal(t, 1+backlog, countReleased(b))
	})
}

func TestARetryThatKafkaDidNotTakeIsReleasedByTheNextOwner(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		refusal := b.Fake.Fault(kfake.Fault{
			Keys: []kmsg.Key{kmsg.Produce}, Topic: b.Prefix.Deliveries(), Err: kerr.TopicAuthorizationFailed, Count: -1,
		})
		schedule(t, b, 2, 5*time.Second)
		stop := start(t, b)
		time.Sleep(20 * time.Second)
		stop()
		time.Sleep(20 * time.Second)
		require.Positive(t, refusal.Hits())
		refusal.Remove()

		// The second of these starts finds nothing left to do.
		for range 2 {
			stop = start(t, b)
			time.Sleep(20 * time.Second)
			stop()
			assert.Equal(t, 1, countReleased(b))
		}
	})
}

func TestADelayTopicMadeLaterIsFound(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		start(t, b)
		released := sender(t, b)
		due := newDelivery(2, 0)
		require.NoError(t, b.Write(t.Context(), b.Prefix.RetryRecord(due, 10*time.Second)))
		kafkatest.Poll(t, released, 1, kafkatest.Timeout)

		// No profile of this process has the delay.
		kafkatest.EnsureTopic(t, b.Admin(), b.Prefix.Retry(2, time.Second), 1)
		d := schedule(t, b, 2, time.Second)
		record := kafkatest.Poll(t, released, 1, kafkatest.Timeout)[0]
		assert.Equal(t, b.Prefix.DeliveryRecord(d).Value, record.Value)
	})
}

func TestAnUnreadableRecordBecomesADeadLetterAndBlocksNothing(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		good := b.Prefix.RetryRecord(newDelivery(2, 10*time.Second), 10*time.Second)
		require.NoError(t, b.Write(t.Context(), &kgo.Record{Topic: good.Topic, Key: good.Key, Value: []byte("{")}, good))
		stop := start(t, b)

		nextRelease(t, sender(t, b))
		letter := topics.DecodeDeadLetter(b.Read(t, b.Prefix.Dead(), 1)[0])
		assert.Contains(t, letter.Reason, "not a hookferry.v1.Delivery")
		assert.Equal(t, good.Topic, letter.Topic)

		stop()
		assert.EqualValues(t, 2, b.Fake.GroupInfo(b.Prefix.Group(topics.Retrier)).Commits[good.Topic][good.Partition].Offset)
	})
}
