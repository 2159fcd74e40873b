//go:build chaos && linux

package chaos

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/e2e/server"
)

// backEnds are the servers, and the proxies through which the services reach them.
type backEnds struct {
	// brokers is indexed by node id.
	brokers         []*server.Process
	redis, postgres *server.Process
	postgresAddress string

	toKafka             []*toxiproxy.Proxy
	toRedis, toPostgres *toxiproxy.Proxy

	// These are nil if the log is in PostgreSQL.
	clickHouse   *server.ClickHouse
	toClickHouse *toxiproxy.Proxy
}

func startBackEnds(t *testing.T, brokers int, withClickHouse bool) *backEnds {
	b := &backEnds{}
	b.startKafka(t, brokers)
	b.startRedis(t)
	b.startPostgres(t)
	if withClickHouse {
		b.clickHouse = server.NewClickHouse(t)
		b.clickHouse.Start()
		b.clickHouse.Await()
		b.toClickHouse = startProxy(t, b.clickHouse.Address)
	}
	for _, s := range append([]*server.Process{b.redis, b.postgres}, b.brokers...) {
		s.Await()
	}
	return b
}

func startProxy(t *testing.T, upstream string) *toxiproxy.Proxy {
	proxy := toxiproxy.NewProxy(toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop()), upstream, rig.FreeAddress(t), upstream)
	require.NoError(t, proxy.Start())
	t.Cleanup(proxy.Stop)
	return proxy
}

// brokerSettings override those of the other tests' broker.
const brokerSettings = `
node.id=%d
listeners=PLAINTEXT://%s,PEER://%s,CONTROLLER://%s
advertised.listeners=PLAINTEXT://%s,PEER://%[3]s
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,PEER:PLAINTEXT,CONTROLLER:PLAINTEXT
inter.broker.listener.name=PEER
controller.quorum.voters=%[6]s
offsets.topic.replication.factor=%d
log.dirs=data
num.network.threads=1
num.io.threads=2
# The default. With a small one, a killed broker cannot rebuild the index of a long segment.
log.index.size.max.bytes=10485760
`

func (b *backEnds) startKafka(t *testing.T, count int) {
	jars := os.Getenv("HOOKFERRY_TEST_KAFKA_JARS")
	require.NotEmpty(t, jars, "HOOKFERRY_TEST_KAFKA_JARS is not set; run make chaos")
	shared, err := os.ReadFile("../../../.ci/kafka/server.properties")
	require.NoError(t, err)
	java := []string{"java", "-Xmx384m", "-XX:-UsePerfData", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Djava.io.tmpdir=.", "-cp", jars + "/*"}

	controllers, voters := make([]string, count), make([]string, count)
	for id := range count {
		controllers[id] = rig.FreeAddress(t)
		voters[id] = fmt.Sprintf("%d@%s", id, controllers[id])
	}
	for id := range count {
		s, address := server.New(t, "Kafka Server started", syscall.SIGKILL), rig.FreeAddress(t)
		proxy := startProxy(t, address)
		own := fmt.Appendf(nil, brokerSettings, id, address, rig.FreeAddress(t), controllers[id], proxy.Listen, strings.Join(voters, ","), count)
		require.NoError(t, os.WriteFile(filepath.Join(s.Folder, "settings"), slices.Concat(shared, own), 0o600))
		s.Prepare(slices.Concat(java, []string{"kafka.tools.StorageTool", "format", "--cluster-id", "aG9va2ZlcnJ5LXRlc3RzIQ", "--config", "settings"})...)
		s.Args = slices.Concat(java, []string{"kafka.Kafka", "settings"})
		b.brokers, b.toKafka = append(b.brokers, s), append(b.toKafka, proxy)
	}
	for _, s := range b.brokers {
		s.Start()
	}
}

func (b *backEnds) startRedis(t *testing.T) {
	address := rig.FreeAddress(t)
	host, port, _ := strings.Cut(address, ":")
	b.redis = server.New(t, "Ready to accept connections", syscall.SIGKILL)
	b.redis.Args = []string{"redis-server", "--bind", host, "--port", port, "--save", ""}
	b.redis.Start()
	b.toRedis = startProxy(t, address)
}

func (b *backEnds) startPostgres(t *testing.T) {
	s := server.NewPostgres(t)
	s.Init()
	s.Start()
	b.postgres, b.postgresAddress, b.toPostgres = s.Process, s.Address, startProxy(t, s.Address)
}

func (*backEnds) postgresURL(address string) string { return server.PostgresURL(address) }

func (b *backEnds) kafkaAddresses() (addresses []string) {
	for _, proxy := range b.toKafka {
		addresses = append(addresses, proxy.Listen)
	}
	return addresses
}

// links groups the proxies by backend.
func (b *backEnds) links() [][]*toxiproxy.Proxy {
	links := [][]*toxiproxy.Proxy{{b.toRedis}, {b.toPostgres}, b.toKafka}
	if b.clickHouse != nil {
		links = append(links, []*toxiproxy.Proxy{b.toClickHouse})
	}
	return links
}
