// Package kafkatest gives tests a broker that has Hookferry's topics.
package kafkatest

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// Timeout is how long a test waits for something that must happen.
const Timeout = time.Minute

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// Broker is a test broker, with a writer and topics that belong to one test. Each topic has two partitions.
type Broker struct {
	*kafka.Writer
	// Fake is nil on Apache Kafka.
	Fake *kfake.Cluster
	dial dialFunc
}

// NewWriter returns another writer for the broker, which is closed when the test ends.
func (b *Broker) NewWriter(t *testing.T, adjust func(*kafka.Cluster)) *kafka.Writer {
	t.Helper()
	cluster := b.Cluster
	adjust(&cluster)
	writer, err := kafka.NewWriter(cluster)
	require.NoError(t, err)
	t.Cleanup(writer.Close)
	return writer
}

// Each runs test on each kind of broker that this build of the tests has.
func Each(t *testing.T, test func(*testing.T, *Broker)) {
	t.Helper()
	t.Run("kfake", func(t *testing.T) { Virtual(t, test) })
	onApacheKafka(t, test)
}

// Virtual runs test on kfake, on virtual time. A leaked goroutine fails it.
func Virtual(t *testing.T, test func(*testing.T, *Broker)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(t, Fake(t)) })
}

// Fake starts kfake on a virtual network, for a test that sets up virtual time itself.
func Fake(t *testing.T, options ...kfake.Opt) *Broker {
	t.Helper()
	var network kfake.VirtualNetwork
	fake, err := kfake.NewCluster(append([]kfake.Opt{kfake.NumBrokers(1), kfake.Ports(9092), kfake.ListenFn(network.Listen)}, options...)...)
	require.NoError(t, err)
	t.Cleanup(fake.Close)
	broker := connect(t, fake.ListenAddrs(), network.DialContext)
	broker.Fake = fake
	return broker
}

func connect(t *testing.T, brokers []string, dial dialFunc) *Broker {
	t.Helper()
	writer, err := kafka.NewWriter(kafka.Cluster{
		Layout: topics.Layout{
			Prefix: topics.Prefix("test-" + rand.Text()), Partitions: 2, Profiles: profile.Builtin(), MaxEventBytes: 1 << 20,
		},
		Brokers: brokers,
		Options: []kgo.Opt{kgo.Dialer(dial)},
		Log:     slog.New(slog.DiscardHandler),
	})
	require.NoError(t, err)
	t.Cleanup(writer.Close)
	client, err := writer.NewClient()
	require.NoError(t, err)
	defer client.Close()
	require.NoError(t, writer.Create(t.Context(), client))
	return &Broker{Writer: writer, dial: dial}
}

// Client returns a client that is closed when the test ends.
func (b *Broker) Client(t *testing.T, options ...kgo.Opt) *kgo.Client {
	t.Helper()
	client, err := b.NewClient(options...)
	require.NoError(t, err)
	t.Cleanup(client.Close)
	return client
}

// Read waits for the first count records of topic.
func (b *Broker) Read(t *testing.T, topic string, count int) []*kgo.Record {
	t.Helper()
	return Poll(t, b.Client(t, kgo.ConsumeTopics(topic)), count, Timeout)
}

// Poll waits for the client's next count records.
func Poll(t *testing.T, client *kgo.Client, count int, timeout time.Duration) []*kgo.Record {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), timeout)
	defer cancel()
	var records []*kgo.Record
	for len(records) < count {
		fetches := client.PollRecords(ctx, count-len(records))
		require.NoError(t, fetches.Err(), "after %d of %d records", len(records), count)
		records = append(records, fetches.Records()...)
	}
	return records
}

// Start runs a service until the test ends or stop is called, which waits for it.
func Start(t *testing.T, run func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var service errgroup.Group
	service.Go(func() error { return run(ctx) })
	stop = func() {
		cancel()
		require.NoError(t, service.Wait())
	}
	t.Cleanup(stop)
	return stop
}

// EnsureTopic creates a topic with unlimited retention, unless it exists, and waits until it can be used. The controller
// responds before a busy broker knows of a new topic, and a producer gives up within a second.
func EnsureTopic(t testing.TB, admin *kadm.Client, name string, partitions int32) {
	t.Helper()
	created, err := admin.CreateTopic(t.Context(), partitions, 1, map[string]*string{"retention.ms": new("-1")}, name)
	existed := errors.Is(err, kerr.TopicAlreadyExists)
	if !existed {
		require.NoError(t, err)
	}
	require.Eventually(t, func() bool {
		listed, err := admin.ListTopics(t.Context(), name)
		// A different id belongs to a deleted topic of the same name.
		return err == nil && listed.Has(name) && (existed || listed[name].ID == created.ID)
	}, Timeout, 50*time.Millisecond, "the broker does not list %s", name)
}
