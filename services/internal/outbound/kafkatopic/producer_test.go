package kafkatopic

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/outbound/queue/queuetest"
)

func (n *network) requireRefusal(t *testing.T, status int, advice string) {
	t.Helper()
	attempt := queuetest.Send(t, n.destination(t), queuetest.Request("", `1`)).Attempt
	require.Contains(t, attempt.GetError(), advice)
	require.EqualValues(t, status, attempt.GetResponse().GetStatus())
}

func TestRecordsAreSignedAndKeepTheirKeysOrder(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		n := newNetwork(t, b)
		to := n.destination(t)
		// Kafka's own tests give these keys' murmur2 hashes, which end in these two bits.
		partitions := map[string]int32{"21": -973932308 & 3, "foobar": -790332482 & 3, "abc": 479470107 & 3}
		receipts := map[string]string{}
		for i := range 3 {
			for key := range partitions {
				receipts[key] = queuetest.Deliver(t, to, queuetest.Request(key, strconv.Itoa(i))).GetResponse().GetBody()
			}
		}
		for _, record := range b.Read(t, n.settings.Topic, 9) {
			headers := map[string]string{}
			for _, h := range record.Headers {
				headers[h.Key] = string(h.Value)
			}
			queuetest.Verify(t, headers, record.Value)
			require.Contains(t, headers, "webhook-signature")
			require.Equal(t, partitions[string(record.Key)], record.Partition)
			require.Contains(t, string(record.Value), fmt.Sprintf(`"data":%d}`, record.Offset))
			require.JSONEq(t, fmt.Sprintf(`{"partition": %d, "offset": 2}`, record.Partition), receipts[string(record.Key)])
		}
		require.Len(t, n.dials(), 1)
	})
}

func TestRefusals(t *testing.T) {
	kafkatest.Each(t, func(t *testing.T, b *kafkatest.Broker) {
		n := newNetwork(t, b)
		result := queuetest.Send(t, n.destination(t), queuetest.Request("", strconv.Quote(strings.Repeat("x", 4<<20))))
		require.Equal(t, hookferryv1.AttemptError_ATTEMPT_ERROR_MESSAGE_REFUSED, result.Attempt.GetErrorKind(), result.Attempt.GetError())
		require.Equal(t, profile.Fail, result.Verdict)
		queuetest.Deliver(t, n.destination(t), queuetest.Request("", `1`))

		n.settings.Topic += "-missing"
		n.requireRefusal(t, http.StatusNotFound, "The topic does not exist")
		n.requireRefusal(t, http.StatusNotFound, "The topic does not exist")

		_, port, _ := net.SplitHostPort(b.Brokers[0])
		n.settings.Brokers, n.settings.Topic = []string{"alias.test:" + port}, b.Prefix.Events()
		n.requireRefusal(t, http.StatusForbidden, "cannot be a destination")
	})
}

func TestAnotherClusterMayHaveATopicWithOurName(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, ours *kafkatest.Broker) {
		theirs := kafkatest.Fake(t, kfake.ClusterID("theirs"), kfake.SeedTopics(1, ours.Prefix.Events()))
		n := newNetwork(t, theirs)
		n.own.kafka, n.settings.Topic = ours.Writer, ours.Prefix.Events()
		queuetest.Deliver(t, n.destination(t), queuetest.Request("", `1`))
	})
}

// advertise makes the broker name another as the leader of any topic.
func advertise(b *kafkatest.Broker, host string, port int32) {
	b.Fake.ControlKey(kmsg.Metadata.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		b.Fake.KeepControl()
		asked := request.(*kmsg.MetadataRequest)
		if asked.Version != metadataVersion {
			return nil, nil, false
		}
		return &kmsg.MetadataResponse{
			Version: metadataVersion, Brokers: []kmsg.MetadataResponseBroker{{Host: host, Port: port}},
			Topics: []kmsg.MetadataResponseTopic{{Topic: new("any"), Partitions: make([]kmsg.MetadataResponseTopicPartition, 1)}},
		}, nil, true
	})
}

func TestAnAdvertisedBrokerPassesTheGuard(t *testing.T) {
	// The second is public, but plaintext is allowed only on loopback.
	for _, host := range []string{"10.0.0.7", "11.0.0.7"} {
		kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
			n := newNetwork(t, b)
			advertise(b, host, 9092)
			result := queuetest.Send(t, n.destination(t), queuetest.Request("", `1`))
			require.Equal(t, hookferryv1.AttemptError_ATTEMPT_ERROR_ADDRESS_REFUSED, result.Attempt.GetErrorKind())
			require.Contains(t, result.Attempt.GetError(), host)
			require.Contains(t, result.Attempt.GetError(), "advertise")
			require.Len(t, n.dials(), 1)
		})
	}
}

func TestOurClusterIsRefusedAsAnAdvertisedLeader(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, ours *kafkatest.Broker) {
		theirs := kafkatest.Fake(t, kfake.Ports(9093))
		n, toOurs := newNetwork(t, theirs), newNetwork(t, ours).upstream
		toTheirs := n.upstream
		n.upstream = func(ctx context.Context, kind, address string) (net.Conn, error) {
			if strings.HasSuffix(address, ":9092") {
				return toOurs(ctx, kind, address)
			}
			return toTheirs(ctx, kind, address)
		}
		advertise(theirs, "127.0.0.1", 9092)
		n.own.kafka, n.settings.Topic = ours.Writer, ours.Prefix.Events()
		n.requireRefusal(t, http.StatusForbidden, "cannot be a destination")
		require.Len(t, n.dials(), 2)
	})
}

func TestAnAttemptThatTimedOutLeavesNothingBehind(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		n := newNetwork(t, b)
		to := n.destination(t)
		queuetest.Deliver(t, to, queuetest.Request("key", `1`))
		b.Fake.ControlKey(kmsg.Produce.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) { return nil, nil, true })
		result := queuetest.Send(t, to, queuetest.Request("key", `2`))
		require.Equal(t, hookferryv1.AttemptError_ATTEMPT_ERROR_TIMEOUT, result.Attempt.GetErrorKind())
		require.Nil(t, result.Attempt.GetResponse())
		require.Zero(t, n.open.Load())

		time.Sleep(time.Minute)
		require.Contains(t, queuetest.Deliver(t, to, queuetest.Request("key", `3`)).GetResponse().GetBody(), `"offset":1`)
	})
}

func TestAnAttemptSurvivesARestartAndANewLeader(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := kafkatest.Fake(t, kfake.NumBrokers(2), kfake.Ports(9092, 9093))
		n := newNetwork(t, b)
		n.settings.Brokers = append([]string{"127.0.0.1:1"}, b.Brokers...)
		to := n.destination(t)
		for node := range int32(4) {
			require.NoError(t, b.Fake.MoveTopicPartition(n.settings.Topic, 479470107&3, node%2))
			queuetest.Deliver(t, to, queuetest.Request("abc", `1`))
		}
		n.cut()
		require.Contains(t, queuetest.Deliver(t, to, queuetest.Request("abc", `1`)).GetResponse().GetBody(), `"offset":4`)
	})
}

func TestSilentBrokersLeaveTimeForTheOthers(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		n := newNetwork(t, b)
		working := n.upstream
		n.upstream = func(ctx context.Context, kind, address string) (net.Conn, error) {
			if strings.HasSuffix(address, ":1") {
				<-ctx.Done()
				return nil, ctx.Err()
			}
			return working(ctx, kind, address)
		}
		n.settings.Brokers = []string{"a.test:1", "b.test:1", b.Brokers[0]}
		to := n.destination(t)
		queuetest.Deliver(t, to, queuetest.Request("", `1`))
		time.Sleep(2 * idleTimeout)
		queuetest.Deliver(t, to, queuetest.Request("", `1`))
		require.Len(t, n.dials(), 4, "the silent ones are not asked again")

		n.settings.Brokers = []string{"a.test:1", "10.0.0.7:9092"}
		require.Equal(t, profile.Retry, queuetest.Send(t, n.destination(t), queuetest.Request("", `1`)).Verdict)
	})
}

func TestOurOwnFaultIsNoAttempt(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		n := newNetwork(t, b)
		stopped, stop := context.WithCancel(t.Context())
		stop()
		_, err := n.destination(t).Send(stopped, queuetest.Request("", `1`))
		require.ErrorIs(t, err, context.Canceled)

		synctest.Wait()
		n.upstream = func(context.Context, string, string) (net.Conn, error) { return nil, syscall.EMFILE }
		_, err = n.destination(t).Send(t.Context(), queuetest.Request("", `1`))
		require.ErrorIs(t, err, syscall.EMFILE)
	})
}

func TestABrokersErrorGetsTheNearestStatus(t *testing.T) {
	for known, status := range map[*kerr.Error]int{
		kerr.TopicAuthorizationFailed: 403, kerr.InvalidRecord: 422, kerr.NotEnoughReplicas: 503, kerr.KafkaStorageError: 503,
		kerr.NotLeaderForPartition: 503, kerr.InvalidTimestamp: 400, {Code: 30000}: 503,
	} {
		kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
			n := newNetwork(t, b)
			b.Fake.ControlKey(kmsg.Produce.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
				b.Fake.KeepControl()
				partitions := []kmsg.ProduceResponseTopicPartition{{ErrorCode: known.Code}}
				return &kmsg.ProduceResponse{Version: request.GetVersion(), Topics: []kmsg.ProduceResponseTopic{{Partitions: partitions}}}, nil, true
			})
			n.requireRefusal(t, status, ": ")
		})
	}
}

func TestAServerThatIsNotKafka(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		n := newNetwork(t, b)
		n.upstream = func(context.Context, string, string) (net.Conn, error) {
			ours, theirs := net.Pipe()
			go func() {
				_, _ = theirs.Read(make([]byte, 1024))
				fmt.Fprint(theirs, "HTTP/1.1 400 Bad Request\r\n\r\n")
			}()
			return ours, nil
		}
		attempt := queuetest.Send(t, n.destination(t), queuetest.Request("", `1`)).Attempt
		require.Contains(t, attempt.GetError(), "not Kafka's protocol")
		require.Zero(t, n.open.Load())
	})
}

func TestLoggingIn(t *testing.T) {
	const password = "the-partners-password"
	for _, mechanism := range []string{"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"} {
		kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
			var virtual kfake.VirtualNetwork
			theirs, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.Ports(9092), kfake.ListenFn(virtual.Listen),
				kfake.EnableSASL(), kfake.Superuser(mechanism, "shop", password), kfake.SeedTopics(1, "orders"))
			require.NoError(t, err)
			defer theirs.Close()
			n := newNetwork(t, b)
			n.upstream, n.settings.Topic = virtual.DialContext, "orders"
			// The operator's login would be accepted.
			n.own.kafka = b.NewWriter(t, func(c *kafka.Cluster) {
				c.Options = append(c.Options, kgo.SASL(mechanismOf(&credentials.Kafka{SASLMechanism: mechanism, Username: "shop", Password: password})))
			})
			require.Contains(t, queuetest.Send(t, n.destination(t), queuetest.Request("", `1`)).Attempt.GetError(), "SASL")

			n.settings.SASLMechanism, n.settings.Username, n.settings.Password = mechanism, "shop", password
			queuetest.Deliver(t, n.destination(t), queuetest.Request("", `1`))

			n.settings.Password = "a-mistaken-password"
			attempt := queuetest.Send(t, n.destination(t), queuetest.Request("", `1`)).Attempt
			require.Contains(t, attempt.GetError(), "password", "the connection that had logged in is not used")
			require.NotContains(t, attempt.String(), n.settings.Password)
		})
	}
}

func TestABrokerCannotAskForCostlyHashing(t *testing.T) {
	require.NoError(t, checkIterations([]byte("r=a,s=b,i=16384")))
	require.Error(t, checkIterations([]byte("r=a,s=b,i=+16385")))
}
