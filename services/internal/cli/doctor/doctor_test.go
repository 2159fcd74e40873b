package doctor

import (
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/ingest/registry/registrytest"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

func configFor(broker string) Config {
	return Config{Timeout: time.Minute, Kafka: kafka.Cluster{
		Brokers: []string{broker}, Log: slog.New(slog.DiscardHandler),
		Layout: topics.Layout{Prefix: "hf", Partitions: 1, Profiles: profile.Builtin(), MaxEventBytes: 1 << 20},
	}}
}

// printed returns the report's text with all white space collapsed to single spaces.
func printed(report Report) string {
	var out strings.Builder
	report.Print(&out)
	return strings.Join(strings.Fields(out.String()), " ")
}

func TestEachMisconfiguredTopicIsReportedWithItsFix(t *testing.T) {
	fake, err := kfake.NewCluster(kfake.NumBrokers(3))
	require.NoError(t, err)
	defer fake.Close()
	c := configFor(fake.ListenAddrs()[0])
	assert.Contains(t, printed(Run(t.Context(), c)), "FAULT topics missing: all 20 topics")

	client, err := c.Kafka.NewClient()
	require.NoError(t, err)
	defer client.Close()
	admin := kadm.NewClient(client)
	require.NoError(t, c.Kafka.Create(t.Context(), client))
	report := Run(t.Context(), c)
	assert.Equal(t, "0 faults, 0 warnings", report.Summary(), printed(report))
	for _, address := range fake.ListenAddrs() {
		assert.Contains(t, printed(report), "broker "+address+" answers")
	}

	for _, mistake := range [][4]string{
		{"hf.retry.5.2h", "retention.ms", "3600000", "FAULT topics the retention of 1h deletes records before they are due: hf.retry.5.2h fix: kafka-configs.sh"},
		{"hf.retry.6.5h", "retention.ms", "604800000", "warning topics with a retention of 7d, a retrier"},
		{"hf.events", "retention.ms", "86400000", "warning topics a consumer that lags by the retention of 1d loses records: hf.events"},
		{"hf.events", "message.timestamp.type", "CreateTime", "message.timestamp.type=LogAppendTime"},
		{"hf.deliveries", "cleanup.policy", "compact,delete", "FAULT topics compaction drops records that share a key: hf.deliveries"},
		{"hf.deliveries", "retention.bytes", "1000000", "retention.bytes=-1"},
		{"hf.log", "max.message.bytes", "1048588", "FAULT topics max.message.bytes is 1048588, too little"},
		{"hf.log", "unclean.leader.election.enable", "true", "FAULT topics an unclean leader election can lose acknowledged records: hf.log"},
		{"hf.log", "min.insync.replicas", "1", "min.insync.replicas=2"},
	} {
		_, err := admin.AlterTopicConfigs(t.Context(), []kadm.AlterConfig{{Name: mistake[1], Value: &mistake[2]}}, mistake[0])
		require.NoError(t, err)
		assert.Contains(t, printed(Run(t.Context(), c)), mistake[3])
	}
	c.Kafka.Sources = []string{"orders"}
	assert.Contains(t, printed(Run(t.Context(), c)), "FAULT topics a source's topic is missing: orders")

	require.NoError(t, fake.CreateTopic("hf.orders", 1, nil))
	for _, text := range []string{`hf\..+`, "refunds.+"} {
		pattern, err := topics.ParsePattern(text)
		require.NoError(t, err)
		c.Kafka.SourcePatterns = append(c.Kafka.SourcePatterns, pattern)
	}
	assert.Contains(t, printed(Run(t.Context(), c)), `the pattern hf\..+ matches 1 topic: hf.orders warning topics the pattern refunds.+ matches no topic`)
}

func TestTheRegistryIsChecked(t *testing.T) {
	schemas := registrytest.New(t)
	check := func() string {
		var out collector
		Config{Registry: schemas.Client(), Timeout: time.Minute}.checkRegistry(t.Context(), &out)
		return printed(out.findings)
	}
	assert.Equal(t, "ok the schema registry at "+schemas.URL+" answers", check())
	schemas.Refuse(http.StatusUnauthorized)
	assert.Regexp(t, "^FAULT .*401 Unauthorized", check())
}

func TestTheModestLayoutAndTheFullOneAreBothHealthy(t *testing.T) {
	fake, err := kfake.NewCluster(kfake.NumBrokers(3))
	require.NoError(t, err)
	defer fake.Close()
	c := configFor(fake.ListenAddrs()[0])
	c.CreatesTopics, c.Kafka.Partitions, c.Kafka.OnDemand = true, 6, []string{"nexor", "standard"}
	client, err := c.Kafka.NewClient()
	require.NoError(t, err)
	defer client.Close()

	full := c.Kafka.Layout
	full.Partitions, full.OnDemand = 36, nil
	for _, created := range []struct {
		layout topics.Layout
		report string
	}{{c.Kafka.Layout, "all 10 topics exist"}, {full, "all 20 topics exist"}} {
		require.NoError(t, created.layout.Create(t.Context(), client))
		report := Run(t.Context(), c)
		assert.Equal(t, "0 faults, 0 warnings", report.Summary(), printed(report))
		assert.Contains(t, printed(report), created.report)
	}
}

func TestReplicationIsCheckedOnTheWorstPartition(t *testing.T) {
	all := []int32{1, 2, 3}
	for message, worst := range map[string]kmsg.MetadataResponseTopicPartition{
		"warning: a replica is out of sync":                  {Replicas: all, ISR: all[:2]},
		"fault: a partition has no leader, or too few":       {Replicas: all, ISR: all[:1]},
		"fault: a partition has no leader":                   {Replicas: all, ISR: all, Leader: -1},
		"warning: the replication factor is 2":               {Replicas: all[:2], ISR: all[:2]},
		"warning: min.insync.replicas is all the replicas":   {Replicas: all[:2], ISR: all[:2]},
		"fault: min.insync.replicas is above the replicatio": {Replicas: all[:1], ISR: all[:1]},
	} {
		var said string
		for _, f := range (Config{}).replicationProblems(topics.TopicInfo{
			Partitions: []kmsg.MetadataResponseTopicPartition{{Replicas: all, ISR: all}, worst}, Settings: map[string]string{topics.InSyncSetting: "2"},
		}) {
			said += string(f.level) + ": " + f.message + "\n"
		}
		assert.Contains(t, said, message)
	}
}

func TestAServerThatHangsUpMayWantACertificate(t *testing.T) {
	for name, linger := range map[string]int{"close": -1, "reset": 0} {
		t.Run(name, func(t *testing.T) {
			listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
			require.NoError(t, err)
			defer listener.Close()
			go func() {
				for connection, err := listener.AcceptTCP(); err == nil; connection, err = listener.AcceptTCP() {
					_ = connection.SetLinger(linger)
					connection.Close()
				}
			}()
			c := configFor(listener.Addr().String())
			c.Redis, err = redis.Open("rediss://"+listener.Addr().String(), "hf")
			require.NoError(t, err)
			defer c.Redis.Close()

			report := printed(Run(t.Context(), c))
			assert.Regexp(t, "that Redis is up.*--redis-cert-file", report)
			assert.Contains(t, report, "--kafka-cert-file")
		})
	}
}

func TestSilentBackEndsAreFaults(t *testing.T) {
	// The listener never accepts, so clients connect but get no response.
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer silent.Close()
	c := configFor(silent.Addr().String())
	c.Timeout = 200 * time.Millisecond
	c.Redis, err = redis.Open("redis://"+silent.Addr().String(), "hf")
	require.NoError(t, err)
	defer c.Redis.Close()
	c.Store, err = store.OpenPostgres(func() string { return "postgres://me:hunter2@" + silent.Addr().String() + "/hf" })
	require.NoError(t, err)
	defer c.Store.Close()

	report := printed(Run(t.Context(), c))
	for _, subject := range []string{"kafka", "redis", "database"} {
		assert.Contains(t, report, "FAULT "+subject)
	}
	assert.NotContains(t, report, "hunter2")
}

func TestWeakKeysAreWarnedOf(t *testing.T) {
	const random = "pC0Zb0m3vU7xq1Jr9TfKc2Yw5NnE8sHd"
	for warning, keys := range map[string][2]string{
		"--api-key is short":              {"secret", random},
		"--api-key is short or repetitiv": {strings.Repeat("ab", 20), random},
		"--api-key is the encryption key": {random, random},
		"--encryption-key is repetitive":  {random, strings.Repeat("0", 32)},
	} {
		var out collector
		Config{APIKey: keys[0], EncryptionKey: keys[1]}.checkSettings(t.Context(), &out)
		assert.Contains(t, printed(out.findings), "warning keys "+warning)
	}
}
