package webhook_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/outbound/webhook"
)

// With this limit, a guard has 8 sockets for 4 requests.
const fewFiles, fewSockets = 200, 8

type socketCount struct{ open, peak atomic.Int32 }

type countedConn struct {
	net.Conn
	closed func()
}

func (c countedConn) Close() error {
	defer c.closed()
	return c.Conn.Close()
}

func (n *network) countSockets() *socketCount {
	count, dial := new(socketCount), n.config.Dial
	n.config.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		open := count.open.Add(1)
		for peak := count.peak.Load(); open > peak && !count.peak.CompareAndSwap(peak, open); {
			peak = count.peak.Load()
		}
		return countedConn{conn, sync.OnceFunc(func() { count.open.Add(-1) })}, nil
	}
	return count
}

// toHost addresses the i-th host. Hosts differ only by port, so one certificate covers them all.
func toHost(t *testing.T, i int) testRequest {
	t.Helper()
	return request(t, "localoy", fmt.Sprintf("https://shop.test:%d", 1000+i))
}

func discardBody(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }

func TestMoreHostsThanFilesAreAllDeliveredOnce(t *testing.T) {
	for _, protocol := range []string{"http/1.1", "h2"} {
		var arrived atomic.Int32
		network := servingTLS(t, time.Hour, &tls.Config{NextProtos: []string{protocol}}, func(http.ResponseWriter, *http.Request) { arrived.Add(1) })
		network.config.OpenFiles = fewFiles
		sockets, client := network.countSockets(), network.client(t)
		const workers, each = fewSockets / 2, 100
		var sending sync.WaitGroup
		for worker := range workers {
			sending.Go(func() {
				for i := range each {
					// Few enough hosts that a connection is often wanted just as it is evicted.
					if result, err := trySend(t.Context(), client, toHost(t, (3*worker+i)%(fewSockets+3))); assert.NoError(t, err, protocol) {
						assert.Equal(t, profile.Delivered, result.Verdict, "%s: %s", protocol, result.Attempt.GetError())
					}
				}
			})
		}
		sending.Wait()
		require.EqualValues(t, workers*each, arrived.Load(), protocol)
		require.LessOrEqual(t, sockets.peak.Load(), int32(fewSockets), protocol)
	}
}

// evictingTransport calls evict after the pool has chosen a connection, and before the request uses it.
type evictingTransport struct {
	http.RoundTripper
	evict func()
}

func (e evictingTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	// The later of two hooks runs first.
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { e.evict() }}
	return e.RoundTripper.RoundTrip(r.WithContext(httptrace.WithClientTrace(r.Context(), trace)))
}

func TestConnectionEvictedAsItIsReusedCostsNoAttempt(t *testing.T) {
	for _, protocol := range []string{"http/1.1", "h2"} {
		network := servingTLS(t, time.Hour, &tls.Config{NextProtos: []string{protocol}}, discardBody)
		network.config.OpenFiles = fewFiles
		transport := egress.New(network.config).Transport()
		others := webhook.NewClient(webhook.Config{Transport: transport})
		send(t, others, toHost(t, 0))

		client := webhook.NewClient(webhook.Config{Transport: evictingTransport{transport, sync.OnceFunc(func() {
			for i := range fewSockets {
				send(t, others, toHost(t, 1+i))
			}
		})}})
		require.Equal(t, profile.Delivered, send(t, client, toHost(t, 0)).Verdict, protocol)
		transport.CloseIdleConnections()
	}
}

// slowToClose stays open for as long as closing takes.
type slowToClose struct {
	net.Conn
	closing, closed func()
}

func (c slowToClose) Close() error {
	c.closing()
	defer c.closed()
	return c.Conn.Close()
}

func TestEvictedConnectionThatIsStillOpenMakesNoDuplicate(t *testing.T) {
	for _, protocol := range []string{"http/1.1", "h2"} {
		var arrived atomic.Int32
		evicted, received, closed := make(chan struct{}), make(chan struct{}), make(chan struct{})
		network := servingTLS(t, time.Hour, &tls.Config{NextProtos: []string{protocol}}, func(_ http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/once" && arrived.Add(1) == 1 {
				close(received)
				<-closed
			}
		})
		dial := network.config.Dial
		network.config.OpenFiles = fewFiles
		network.config.Dial = func(ctx context.Context, protocol, address string) (net.Conn, error) {
			first := network.dials.Load() == 0
			conn, err := dial(ctx, protocol, address)
			if first {
				conn = slowToClose{conn, func() { close(evicted); <-received }, func() { close(closed) }}
			}
			return conn, err
		}
		transport := egress.New(network.config).Transport()
		others := webhook.NewClient(webhook.Config{Transport: transport})
		send(t, others, toHost(t, 0))

		var evicting sync.WaitGroup
		client := webhook.NewClient(webhook.Config{Transport: evictingTransport{transport, sync.OnceFunc(func() {
			evicting.Go(func() {
				for i := range fewSockets {
					_, _ = trySend(t.Context(), others, toHost(t, 1+i))
				}
			})
			<-evicted
		})}})
		require.Equal(t, profile.Delivered, send(t, client, request(t, "localoy", "https://shop.test:1000/once")).Verdict, protocol)
		evicting.Wait()
		assert.EqualValues(t, 1, arrived.Load(), protocol)
		transport.CloseIdleConnections()
	}
}

func TestEvictionDoesNotExcuseTheNextConnectionsFailure(t *testing.T) {
	for _, protocol := range []string{"http/1.1", "h2"} {
		network := servingTLS(t, time.Hour, &tls.Config{NextProtos: []string{protocol}}, discardBody)
		var down atomic.Bool
		dial := network.config.Dial
		network.config.OpenFiles = fewFiles
		network.config.Dial = func(ctx context.Context, protocol, address string) (net.Conn, error) {
			if down.Load() {
				return nil, syscall.ECONNREFUSED
			}
			return dial(ctx, protocol, address)
		}
		transport := egress.New(network.config).Transport()
		others := webhook.NewClient(webhook.Config{Transport: transport})
		send(t, others, toHost(t, 0))

		client := webhook.NewClient(webhook.Config{Transport: evictingTransport{transport, sync.OnceFunc(func() {
			for i := range fewSockets {
				send(t, others, toHost(t, 1+i))
			}
			down.Store(true)
		})}})
		requireRetried(t, send(t, client, toHost(t, 0)), hookferryv1.AttemptError_ATTEMPT_ERROR_CONNECTION_REFUSED, "refused")
		transport.CloseIdleConnections()
	}
}

func TestIdleConnectionsAreBoundedInMemory(t *testing.T) {
	network := servingTLS(t, time.Hour, &tls.Config{NextProtos: []string{"h2"}}, discardBody)
	sockets, client := network.countSockets(), network.client(t)
	large := []byte(strings.Repeat("1", 512<<10))
	for i := range 160 {
		r := toHost(t, i)
		r.Delivery.Event.Data = large
		require.Equal(t, profile.Delivered, send(t, client, r).Verdict)
	}
	// Each keeps a buffer of 512 KiB, and together they may keep 64 MiB.
	require.InDelta(t, 120, sockets.peak.Load(), 8)
}

func TestLookupsCountAsSockets(t *testing.T) {
	withDNS(t, func(t *testing.T, w *dnsFixture) {
		w.network.config.OpenFiles = fewFiles
		sockets, client := w.network.countSockets(), w.network.client(t)
		for i := range 3 * fewSockets {
			ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
			_, err := trySend(ctx, client, request(t, "localoy", fmt.Sprintf("http://silent.n%d.test", i)))
			cancel()
			require.ErrorIs(t, err, context.DeadlineExceeded)
		}
		require.Equal(t, profile.Delivered, send(t, client, request(t, "localoy", shopURL)).Verdict)
		synctest.Wait()
		require.EqualValues(t, fewSockets, sockets.peak.Load())
	})
}
