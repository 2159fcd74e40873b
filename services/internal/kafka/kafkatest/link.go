package kafkatest

import (
	"context"
	"net"
	"sync"
	"syscall"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka"
)

// Link is a network path to the broker that a test can cut. To the broker, a client whose link is cut has crashed.
type Link struct {
	kafka.Cluster
	upstream dialFunc

	mu          sync.Mutex
	cut         bool
	connections []net.Conn
}

// NewLink returns a link that works.
func (b *Broker) NewLink() *Link {
	link := &Link{Cluster: b.Cluster, upstream: b.dial}
	link.Options = []kgo.Opt{kgo.Dialer(link.dial)}
	return link
}

// Cut closes the link's connections and refuses new ones.
func (l *Link) Cut() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cut = true
	for _, connection := range l.connections {
		connection.Close()
	}
	l.connections = nil
}

// Restore undoes Cut.
func (l *Link) Restore() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cut = false
}

func (l *Link) dial(ctx context.Context, network, address string) (net.Conn, error) {
	connection, err := l.upstream(ctx, network, address)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cut {
		connection.Close()
		return nil, &net.OpError{Op: "dial", Net: network, Err: syscall.ECONNREFUSED}
	}
	l.connections = append(l.connections, connection)
	return connection, nil
}
