package producer_test

import (
	"context"
	"crypto/rand"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/pkg/producer"
)

const topic = "hookferry.events"

func startKafka(t *testing.T, options ...kfake.Opt) *kfake.Cluster {
	t.Helper()
	kafka, err := kfake.NewCluster(append(options, kfake.NumBrokers(1), kfake.SeedTopics(1, topic, "staging.events"),
		kfake.BrokerConfigs(map[string]string{"message.max.bytes": "4194304"}))...)
	require.NoError(t, err)
	t.Cleanup(kafka.Close)
	return kafka
}

func connect(t *testing.T, kafka *kfake.Cluster, config producer.Config) *producer.Producer {
	t.Helper()
	config.Brokers = kafka.ListenAddrs()
	p, err := producer.New(config)
	require.NoError(t, err)
	t.Cleanup(p.Close)
	return p
}

// consume returns at least count events, from the start of a topic.
func consume(t *testing.T, kafka *kfake.Cluster, topic string, count int) []*hookferryv1.Event {
	t.Helper()
	client, err := kgo.NewClient(kgo.SeedBrokers(kafka.ListenAddrs()...), kgo.ConsumeTopics(topic))
	require.NoError(t, err)
	defer client.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()

	var events []*hookferryv1.Event
	for len(events) < count {
		fetches := client.PollFetches(ctx)
		require.NoError(t, fetches.Err())
		for _, record := range fetches.Records() {
			require.Equal(t, []kgo.RecordHeader{{Key: "content-type", Value: []byte("application/x-protobuf")}}, record.Headers)
			require.Nil(t, record.Key)
			event := new(hookferryv1.Event)
			require.NoError(t, proto.Unmarshal(record.Value, event))
			events = append(events, event)
		}
	}
	return events
}

func order() producer.Event {
	return producer.Event{Tenant: "acme", Type: "order.paid", Data: []byte(`{}`)}
}

// orderOfSize encodes to size bytes, which compression barely shrinks.
func orderOfSize(size int) producer.Event {
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(rand.Text())
	}
	e := order()
	e.Data = []byte(text.String()[:size])
	overhead := proto.Size(&hookferryv1.Event{Tenant: e.Tenant, Type: e.Type, Data: e.Data}) - size
	e.Data = []byte(`"` + text.String()[:size-overhead-2] + `"`)
	return e
}

func TestEventArrivesAsGiven(t *testing.T) {
	kafka := startKafka(t)
	const data = `{"z":1, "a":30004517,"n":731958204417265093,"f":1.50,"h":"<b>&"}` + "\n"
	at := time.Date(2026, 3, 1, 12, 0, 0, 123456789, time.UTC)

	id, err := connect(t, kafka, producer.Config{TopicPrefix: "staging"}).Publish(t.Context(),
		producer.Event{Tenant: "acme", Type: "order.paid", ID: "ord-1", OccurredAt: at, Data: []byte(data)})
	require.NoError(t, err)
	require.Equal(t, "ord-1", id)

	got := consume(t, kafka, "staging.events", 1)[0]
	require.Equal(t, []string{"acme", "order.paid", "ord-1", data}, []string{got.GetTenant(), got.GetType(), got.GetId(), string(got.GetData())})
	require.Equal(t, at, got.GetOccurredAt().AsTime())
}

func TestConcurrentEventsGetIDsOfTheirOwn(t *testing.T) {
	kafka := startKafka(t)
	p := connect(t, kafka, producer.Config{})
	returned := make([]string, 200)
	var group errgroup.Group
	for i := range returned {
		group.Go(func() (err error) {
			returned[i], err = p.Publish(t.Context(), order())
			return err
		})
	}
	require.NoError(t, group.Wait())

	var stored []string
	for _, event := range consume(t, kafka, topic, len(returned)) {
		require.Regexp(t, `^evt_[0-9A-Za-z]{27}$`, event.GetId())
		require.NotContains(t, stored, event.GetId())
		require.Nil(t, event.GetOccurredAt())
		stored = append(stored, event.GetId())
	}
	require.ElementsMatch(t, returned, stored)
}

func TestBadEventIsRefusedAndNotSent(t *testing.T) {
	kafka := startKafka(t)
	p := connect(t, kafka, producer.Config{})
	for want, spoil := range map[string]func(*producer.Event){
		"tenant: is required":        func(e *producer.Event) { e.Tenant = "" },
		"type: must not contain ' '": func(e *producer.Event) { e.Type = "order paid" },
		"id: must not contain '.'":   func(e *producer.Event) { e.ID = "ord.1" },
		"occurred_at: must be":       func(e *producer.Event) { e.OccurredAt = time.Unix(1772366400000, 0) },
		"data: is required":          func(e *producer.Event) { e.Data = nil },
		"data: not valid JSON":       func(e *producer.Event) { e.Data = []byte(`{"a":`) },
	} {
		event := order()
		spoil(&event)
		id, err := p.Publish(t.Context(), event)
		require.ErrorIs(t, err, producer.ErrInvalidEvent)
		require.ErrorContains(t, err, "invalid event: "+want)
		require.Empty(t, id)
	}
	id, err := p.Publish(t.Context(), order())
	require.NoError(t, err)
	require.Equal(t, id, consume(t, kafka, topic, 1)[0].GetId())
}

func TestSizeLimit(t *testing.T) {
	for configured, limit := range map[int]int{0: 1 << 20, 100: 100, 3 << 20: 3 << 20} {
		kafka := startKafka(t)
		p := connect(t, kafka, producer.Config{MaxEventBytes: configured})
		largest := orderOfSize(limit)
		_, err := p.Publish(t.Context(), largest)
		require.NoError(t, err)
		require.Equal(t, largest.Data, consume(t, kafka, topic, 1)[0].GetData())

		_, err = p.Publish(t.Context(), orderOfSize(limit+1))
		require.ErrorIs(t, err, producer.ErrInvalidEvent)
		require.ErrorContains(t, err, "MaxEventBytes")
	}
}

func TestOptionsCannotWeakenAcknowledgement(t *testing.T) {
	kafka := startKafka(t)
	acks := make(chan int16, 1)
	kafka.ControlKey(kmsg.Produce.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		kafka.DropControl()
		acks <- request.(*kmsg.ProduceRequest).Acks
		return nil, nil, false
	})
	p := connect(t, kafka, producer.Config{ClientOptions: []kgo.Opt{kgo.DisableIdempotentWrite(), kgo.RequiredAcks(kgo.LeaderAck())}})
	_, err := p.Publish(t.Context(), order())
	require.NoError(t, err)
	require.EqualValues(t, -1, <-acks)
}

func TestOptionsReachTheClient(t *testing.T) {
	kafka := startKafka(t, kfake.EnableSASL(), kfake.Superuser("PLAIN", "orders", "password"))
	login := kgo.SASL(plain.Auth{User: "orders", Pass: "password"}.AsMechanism())
	_, err := connect(t, kafka, producer.Config{ClientOptions: []kgo.Opt{login}}).Publish(t.Context(), order())
	require.NoError(t, err)
}

// holdFirstWrite keeps the broker from responding until release is called.
func holdFirstWrite(t *testing.T, kafka *kfake.Cluster) (reached <-chan struct{}, release func()) {
	t.Helper()
	held, release := context.WithCancel(t.Context())
	arrived, arrive := context.WithCancel(t.Context())
	kafka.ControlKey(kmsg.Produce.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		arrive()
		kafka.SleepControl(func() { <-held.Done() })
		return nil, nil, false
	})
	return arrived.Done(), release
}

func TestCallerWhoGivesUpGetsTheIDAndHarmsNoOther(t *testing.T) {
	kafka := startKafka(t)
	reached, release := holdFirstWrite(t, kafka)
	p := connect(t, kafka, producer.Config{})
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-reached; cancel() }()

	first, err := p.Publish(ctx, order())
	require.ErrorIs(t, err, context.Canceled)
	release()
	second, err := p.Publish(t.Context(), order())
	require.NoError(t, err)

	events := consume(t, kafka, topic, 2)
	require.Equal(t, []string{first, second}, []string{events[0].GetId(), events[1].GetId()})
}

func TestCloseFailsWaitingAndLaterCalls(t *testing.T) {
	kafka := startKafka(t)
	reached, release := holdFirstWrite(t, kafka)
	defer release()
	p := connect(t, kafka, producer.Config{})
	go func() { <-reached; p.Close() }()

	for range 2 {
		_, err := p.Publish(t.Context(), order())
		require.ErrorIs(t, err, kgo.ErrClientClosed)
	}
}

func TestMissingTopicSaysWhatToCheck(t *testing.T) {
	p := connect(t, startKafka(t), producer.Config{TopicPrefix: "typo", ClientOptions: []kgo.Opt{kgo.UnknownTopicRetries(0)}})
	_, err := p.Publish(t.Context(), order())
	require.ErrorIs(t, err, kerr.UnknownTopicOrPartition)
	require.ErrorContains(t, err, "typo.events: check TopicPrefix")
}

func TestBadConfig(t *testing.T) {
	for want, config := range map[string]producer.Config{
		"Brokers is empty":        {},
		"MaxEventBytes must be":   {Brokers: []string{"127.0.0.1:9092"}, MaxEventBytes: -1},
		"set up the Kafka client": {Brokers: []string{"127.0.0.1:port"}},
	} {
		_, err := producer.New(config)
		require.ErrorContains(t, err, want)
	}
}
