package kafkatopic

import (
	"context"
	"crypto/rand"
	"flag"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/outbound"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/outbound/queue/queuetest"
)

// TestMain makes the property tests repeatable. Pass -rapid.seed=0 for new inputs.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// network stands between the guard and a test's broker. Every name resolves to 127.0.0.1, and no other address is dialled.
type network struct {
	*Connector
	upstream egress.DialFunc
	// settings name a topic of four partitions on the broker.
	settings credentials.Kafka
	open     atomic.Int32

	mu      sync.Mutex
	dialled []string
	conns   []net.Conn
}

func newNetwork(t *testing.T, b *kafkatest.Broker) *network {
	n := &network{
		upstream: b.Client(t).OptValue(kgo.Dialer).(func(context.Context, string, string) (net.Conn, error)),
		settings: credentials.Kafka{Brokers: b.Brokers, Topic: "partner-" + rand.Text(), Plaintext: true},
	}
	config := queuetest.Loopback()
	config.Resolver, config.Dial = n, n.dial
	n.Connector = NewConnector(egress.New(config), b.Writer)
	kafkatest.EnsureTopic(t, b.Admin(), n.settings.Topic, 4)
	t.Cleanup(n.cut)
	return n
}

func (*network) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
}

func (n *network) dial(ctx context.Context, kind, address string) (conn net.Conn, err error) {
	if err = syscall.ENETUNREACH; netip.MustParseAddrPort(address).Addr().IsLoopback() {
		conn, err = n.upstream(ctx, kind, address)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.dialled = append(n.dialled, address); err != nil {
		return nil, err
	}
	n.conns = append(n.conns, conn)
	n.open.Add(1)
	return countedConn{conn, &n.open}, nil
}

func (n *network) dials() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.dialled)
}

// cut breaks the connections behind their users' backs.
func (n *network) cut() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, conn := range n.conns {
		conn.Close()
	}
}

func (n *network) destination(t *testing.T) outbound.Destination {
	to, err := n.Open(credentials.Credentials{Kafka: new(n.settings), Secret: queuetest.Secret})
	require.NoError(t, err)
	return to
}

type countedConn struct {
	net.Conn
	open *atomic.Int32
}

func (c countedConn) Close() error {
	c.open.Add(-1)
	return c.Conn.Close()
}
