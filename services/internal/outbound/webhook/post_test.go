package webhook_test

import (
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/outbound"
)

const concurrency = 32

func TestConnectionClosedAsItIsReusedCostsNoAttempt(t *testing.T) {
	for _, protocol := range []string{"http/1.1", "h2"} {
		for _, size := range []int{1, 1 << 20} {
			var requests atomic.Int32
			var latest atomic.Pointer[net.Conn]
			network := servingTLS(t, time.Hour, &tls.Config{
				NextProtos: []string{protocol},
				GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
					latest.Store(&hello.Conn)
					return nil, nil
				},
			}, func(_ http.ResponseWriter, r *http.Request) {
				if requests.Add(1) == 2 {
					_ = (*latest.Load()).Close()
				}
				_, _ = io.Copy(io.Discard, r.Body)
			})
			client, r := network.client(t), request(t, "localoy", secureURL)
			r.Delivery.Event.Data = []byte(strings.Repeat("1", size))
			for range 2 {
				result := send(t, client, r)
				require.Equal(t, profile.Delivered, result.Verdict, "%s, %d bytes: %s", protocol, size, result.Attempt.GetError())
			}
		}
	}
}

// burst makes many attempts at once, each of which must deliver.
func burst(t *testing.T, client outbound.Connector, r testRequest) {
	t.Helper()
	destination := open(t, client, r.endpoint)
	var group sync.WaitGroup
	for range concurrency {
		group.Go(func() {
			if result, err := destination.Send(t.Context(), r.Request); assert.NoError(t, err) {
				assert.Equal(t, profile.Delivered, result.Verdict)
			}
		})
	}
	group.Wait()
}

func TestConnectionsAreReused(t *testing.T) {
	for _, bodySize := range []int{0, 40 << 10} {
		var arrived atomic.Int32
		const rounds = 5
		full := make([]chan struct{}, rounds)
		for i := range full {
			full[i] = make(chan struct{})
		}
		// No request is answered until its whole round is in flight.
		network := serving(t, func(w http.ResponseWriter, _ *http.Request) {
			count := arrived.Add(1)
			round := full[(count-1)/concurrency]
			if count%concurrency == 0 {
				close(round)
			}
			<-round
			_, _ = w.Write(make([]byte, bodySize))
		})
		client := network.client(t)
		for range rounds {
			burst(t, client, request(t, "localoy", shopURL))
		}
		require.EqualValues(t, concurrency, network.dials.Load())
	}
}

// withStalePool sends one request when every pooled connection hangs up on it,
// and counts how often the receiver got that request.
func withStalePool(t *testing.T, onNewConnection string) (verdict profile.Verdict, copies int32) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		var pooled atomic.Bool
		var seen atomic.Int32
		client := scripted(func(conn net.Conn) {
			if pooled.Load() {
				seen.Add(1)
				exchange(conn, onNewConnection)
				return
			}
			<-time.After(time.Second)
			exchange(conn, status(200, ""))
			if n, _ := conn.Read(make([]byte, 4096)); n > 0 {
				seen.Add(1)
			}
		}).client(t)
		r := request(t, "localoy", shopURL)
		burst(t, client, r)
		synctest.Wait()

		pooled.Store(true)
		verdict, copies = send(t, client, r).Verdict, seen.Load()
	})
	return verdict, copies
}

func TestWholePoolGoneStaleCostsNoAttempt(t *testing.T) {
	verdict, _ := withStalePool(t, status(200, ""))
	require.Equal(t, profile.Delivered, verdict)
}

func TestRequestThatCrashesTheReceiverIsNotSentOnEveryIdleConnection(t *testing.T) {
	verdict, copies := withStalePool(t, "")
	require.Equal(t, profile.Retry, verdict)
	require.EqualValues(t, 2, copies)
}
