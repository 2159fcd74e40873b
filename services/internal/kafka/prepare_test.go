package kafka_test

import (
	"context"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/kversion"

	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logBuffer) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

func (l *logBuffer) attach(c *kafka.Cluster) { c.Log = slog.New(slog.NewTextHandler(l, nil)) }

// freshWriter has a prefix for which no topic exists.
func freshWriter(t *testing.T, b *kafkatest.Broker) (*kafka.Writer, *logBuffer) {
	log := new(logBuffer)
	return b.NewWriter(t, func(c *kafka.Cluster) {
		log.attach(c)
		c.Prefix, c.OnDemand = "fresh", []string{"nexor", "standard"}
	}), log
}

// enforce has the broker refuse to create or alter a topic with settings for which refuses is true.
func enforce(b *kafkatest.Broker, code *kerr.Error, refuses func(topics.Settings) bool) {
	keys := []kmsg.Key{kmsg.CreateTopics, kmsg.IncrementalAlterConfigs}
	b.Fake.Fault(kfake.Fault{Keys: keys, Err: code, Count: -1, When: func(request kmsg.Request) bool {
		settings := topics.Settings{}
		switch request := request.(type) {
		case *kmsg.CreateTopicsRequest:
			for _, config := range request.Topics[0].Configs {
				settings[config.Name] = *config.Value
			}
		case *kmsg.IncrementalAlterConfigsRequest:
			for _, config := range request.Resources[0].Configs {
				settings[config.Name] = *config.Value
			}
		}
		return refuses(settings)
	}})
}

func above(settings topics.Settings, name string, limit int64) bool {
	value, _ := settings.Number(name)
	return value > limit
}

func settingsOf(t *testing.T, b *kafkatest.Broker, w *kafka.Writer, topic string) topics.Settings {
	described, err := w.Describe(t.Context(), b.Client(t))
	require.NoError(t, err)
	return described[topic].Settings
}

func alter(t *testing.T, b *kafkatest.Broker, topic, setting, value string) {
	_, err := b.Admin().AlterTopicConfigs(t.Context(), []kadm.AlterConfig{{Name: setting, Value: &value}}, topic)
	require.NoError(t, err)
}

func TestTopicsGetTheNearestSettingsThatAClusterTakes(t *testing.T) {
	for _, code := range []*kerr.Error{kerr.PolicyViolation, kerr.InvalidConfig, kerr.InvalidRequest} {
		kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
			enforce(b, code, func(s topics.Settings) bool {
				return above(s, topics.SizeSetting, 8<<20) || s[topics.InSyncSetting] != "" || s[topics.UncleanSetting] != ""
			})
			w, log := freshWriter(t, b)
			require.NoError(t, w.ValidateCreate(t.Context(), b.Client(t)))
			require.Nil(t, b.Fake.TopicInfo("fresh.events"))
			require.NoError(t, w.PrepareTopics(t.Context()))

			assert.Subset(t, settingsOf(t, b, w, "fresh.dead"), topics.Settings{topics.SizeSetting: "8388608", topics.RetentionSetting: "2505600000"})
			assert.Equal(t, "LogAppendTime", settingsOf(t, b, w, "fresh.events")[topics.TimestampSetting])
			assert.Empty(t, log.String())

			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			require.NoError(t, w.Write(ctx, w.DeadRecord(&kgo.Record{Value: noise(9 << 20)}, assert.AnError)), "it is cut to fit")
		})
	}
}

func TestAShorterRetentionIsTakenAndReported(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		const week = 7 * 24 * 3600 * 1000
		// It also insists on a setting, so a topic with none is refused.
		enforce(b, kerr.PolicyViolation, func(s topics.Settings) bool {
			return above(s, topics.RetentionSetting, week) || s[topics.CleanupSetting] == ""
		})
		w, log := freshWriter(t, b)
		require.NoError(t, w.PrepareTopics(t.Context()))
		assert.Equal(t, strconv.Itoa(week), settingsOf(t, b, w, "fresh.log")[topics.RetentionSetting])
		assert.Contains(t, log.String(), `risk="a consumer that lags by the retention of 7d loses records" topics="[fresh.log fresh.dead]"`)
	})
}

func TestARefusalThatNoSettingCausesIsPassedOn(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		enforce(b, kerr.PolicyViolation, func(topics.Settings) bool { return true })
		w, _ := freshWriter(t, b)
		require.ErrorIs(t, w.PrepareTopics(t.Context()), kerr.PolicyViolation)
	})
}

func TestExistingTopicsAreCorrectedOneSettingAtATime(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		nexors := b.Prefix.Retry(2, time.Minute)
		for _, topic := range []string{b.Prefix.Events(), b.Prefix.Dead(), nexors} {
			alter(t, b, topic, topics.UncleanSetting, "true")
		}
		alter(t, b, b.Prefix.Events(), topics.TimestampSetting, "CreateTime")
		alter(t, b, b.Prefix.Dead(), topics.SizeSetting, "2097152")
		enforce(b, kerr.PolicyViolation, func(s topics.Settings) bool {
			return above(s, topics.SizeSetting, 8<<20) || s[topics.TimestampSetting] != ""
		})

		var log logBuffer
		managed := b.NewWriter(t, log.attach)
		require.NoError(t, managed.RequireTopics(t.Context()))
		assert.Contains(t, log.String(), "an unclean leader election can lose acknowledged records")

		var later logBuffer
		w := b.NewWriter(t, func(c *kafka.Cluster) { later.attach(c); c.OnDemand = []string{"nexor"} })
		require.NoError(t, w.PrepareTopics(t.Context()))
		for _, topic := range w.Topics() {
			assert.Equal(t, "false", settingsOf(t, b, w, topic.Name)[topics.UncleanSetting], topic.Name)
		}
		assert.Equal(t, 8<<20, w.MaxDeadBytes())
		assert.Contains(t, later.String(), "producers date the records")
		assert.NotContains(t, later.String(), "unclean")
	})
}

func TestAClusterThatLacksTheCallsForSettingsIsUsable(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		versions := kversion.Stable()
		versions.SetMaxKeyVersion(kmsg.DescribeConfigs.Int16(), -1)
		versions.SetMaxKeyVersion(kmsg.IncrementalAlterConfigs.Int16(), -1)
		w, log := freshWriter(t, kafkatest.Fake(t, kfake.MaxVersions(versions)))
		require.NoError(t, w.PrepareTopics(t.Context()))
		require.NoError(t, w.RequireTopics(t.Context()))
		assert.Contains(t, log.String(), "the settings cannot be read")
		assert.Equal(t, w.MinBatchBytes(), w.MaxDeadBytes())
	})
}

// setBroker sets what kfake reports as its broker's configuration.
func setBroker(b *kafkatest.Broker, settings topics.Settings) {
	b.Fake.ControlKey(kmsg.DescribeConfigs.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		b.Fake.KeepControl()
		asked := request.(*kmsg.DescribeConfigsRequest).Resources[0]
		resource := kmsg.DescribeConfigsResponseResource{ResourceType: asked.ResourceType, ResourceName: asked.ResourceName}
		for name, value := range settings {
			resource.Configs = append(resource.Configs, kmsg.DescribeConfigsResponseResourceConfig{Name: name, Value: &value, Source: kmsg.ConfigSourceStaticBrokerConfig})
		}
		response := request.ResponseKind().(*kmsg.DescribeConfigsResponse)
		response.Resources = append(response.Resources, resource)
		return response, nil, asked.ResourceType == kmsg.ConfigResourceTypeBroker
	})
}

func TestNoTopicIsCreatedWithFewerReplicasThanTheClusterIsMeantToHave(t *testing.T) {
	configured := func(settings topics.Settings) func(*kafkatest.Broker) func() {
		return func(b *kafkatest.Broker) func() { setBroker(b, settings); return func() {} }
	}
	for evidence, arrange := range map[string]func(*kafkatest.Broker) (undo func()){
		"1 of 3 brokers up (default.replication.factor is 3)":       configured(topics.Settings{"default.replication.factor": "3"}),
		"1 of 3 brokers up (offsets.topic.replication.factor is 3)": configured(topics.Settings{"offsets.topic.replication.factor": "3"}),
		"1 of 3 brokers up (controller.quorum.voters lists 3)": configured(topics.Settings{
			"process.roles": "broker,controller", "controller.quorum.voters": "1@a:9093,2@b:9093,3@c:9093",
		}),
		"1 of 3 brokers up (3 are registered)": func(b *kafkatest.Broker) func() {
			b.Fake.ControlKey(kmsg.DescribeCluster.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
				b.Fake.KeepControl()
				response := request.ResponseKind().(*kmsg.DescribeClusterResponse)
				response.Brokers = []kmsg.DescribeClusterResponseBroker{{}, {NodeID: 1, IsFenced: true}, {NodeID: 2, IsFenced: true}}
				return response, nil, request.(*kmsg.DescribeClusterRequest).IncludeFencedBrokers
			})
			return func() {}
		},
		"the cluster has no group coordinator": func(b *kafkatest.Broker) func() {
			return b.Fake.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.FindCoordinator}, Err: kerr.CoordinatorNotAvailable, Count: -1}).Remove
		},
	} {
		kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
			undo := arrange(b)
			w, log := freshWriter(t, b)
			require.ErrorContains(t, w.PrepareTopics(t.Context()), evidence, evidence)
			require.Nil(t, b.Fake.TopicInfo("fresh.events"))

			for node := range 2 {
				_, _, err := b.Fake.AddNode(int32(node+1), 9093+node)
				require.NoError(t, err)
			}
			undo()
			require.NoError(t, w.PrepareTopics(t.Context()))
			assert.Equal(t, 3, b.Fake.TopicInfo("fresh.events").NumReplicas)
			assert.Equal(t, "2", settingsOf(t, b, w, "fresh.events")[topics.InSyncSetting])
			assert.NotContains(t, log.String(), "less safe")
		})
	}
}

func TestASingleBrokerNeedsNoFlag(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		setBroker(b, topics.Settings{
			"default.replication.factor": "1", "offsets.topic.replication.factor": "1",
			"process.roles": "broker", "controller.quorum.voters": "7@a:9093,8@b:9093,9@c:9093",
		})
		w, log := freshWriter(t, b)
		require.NoError(t, w.PrepareTopics(t.Context()))
		assert.Equal(t, 1, b.Fake.TopicInfo("fresh.events").NumReplicas)
		assert.Empty(t, log.String())
	})
}

func TestTopicsWithTooFewReplicasAreReportedAtEachStart(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		setBroker(b, topics.Settings{"default.replication.factor": "3"})
		var log, accepted logBuffer
		require.NoError(t, b.NewWriter(t, log.attach).PrepareTopics(t.Context()))
		assert.Contains(t, log.String(), "the replication factor is 1 and should be 3")

		require.NoError(t, b.NewWriter(t, func(c *kafka.Cluster) { accepted.attach(c); c.Replicas = 1 }).PrepareTopics(t.Context()))
		assert.Empty(t, accepted.String())
	})
}

func TestAProfilesDelayTopicsAreCreatedAtItsFirstUse(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		w, _ := freshWriter(t, b)
		existing := func() int {
			return len(slices.DeleteFunc(w.Topics(), func(topic topics.Topic) bool { return b.Fake.TopicInfo(topic.Name) == nil }))
		}
		require.NoError(t, w.PrepareTopics(t.Context()))
		require.NoError(t, w.EnsureDelayTopics(t.Context(), "localoy"))
		assert.Equal(t, 10, existing())
		require.NoError(t, w.EnsureDelayTopics(t.Context(), "nexor"))
		assert.Equal(t, 13, existing())

		restarted, _ := freshWriter(t, b)
		require.NoError(t, restarted.PrepareTopics(t.Context()))
		requests := b.Fake.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.DescribeConfigs, kmsg.CreateTopics}, Observe: true, Count: -1})
		require.NoError(t, w.EnsureDelayTopics(t.Context(), "nexor"))
		require.NoError(t, restarted.EnsureDelayTopics(t.Context(), "nexor"))
		assert.Zero(t, requests.Hits())
	})
}
