package webhook_test

import (
	"crypto/tls"
	"io"
	"net"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

func TestConnectionIsKeptOnlyIfItsNextBytesAreTheNextResponse(t *testing.T) {
	const chunked = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n"
	ok := status(200, "")
	for name, test := range map[string]struct {
		response, later string
		dials           int32
	}{
		"a chunked body":                  {response: chunked, dials: 1},
		"an interim response":             {response: "HTTP/1.1 100 Continue\r\n\r\n" + ok, dials: 1},
		"a response after a chunked body": {response: chunked + ok, dials: 2},
		"a response while idle":           {response: ok, later: ok, dials: 2},
		"a body that stops short":         {response: "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nok", dials: 2},
		"HTTP/1.0":                        {response: "HTTP/1.0 200 OK\r\nContent-Length: 0\r\n\r\n", dials: 2},
	} {
		synctest.Test(t, func(t *testing.T) {
			var answered atomic.Bool
			network := scripted(func(conn net.Conn) {
				if !answered.Swap(true) {
					exchange(conn, test.response)
					time.Sleep(time.Second)
					_, _ = io.WriteString(conn, test.later)
				}
				exchange(conn, status(503, ""))
			})
			client, r := network.client(t), request(t, "localoy", shopURL)
			require.Equal(t, profile.Delivered, send(t, client, r).Verdict, name)
			time.Sleep(2 * time.Second)
			require.EqualValues(t, 503, send(t, client, r).Attempt.GetResponse().GetStatus(), name)
			require.Equal(t, test.dials, network.dials.Load(), name)
		})
	}
}

func TestIdleConnectionIsClosedWhenEitherSideIsDone(t *testing.T) {
	for serverKeeps, want := range map[time.Duration]time.Duration{5 * time.Second: 5 * time.Second, time.Hour: 50 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			network := scripted(func(conn net.Conn) {
				exchange(conn, status(200, ""))
				_ = conn.SetDeadline(time.Now().Add(serverKeeps))
				hang(conn)
			})
			sockets := network.countSockets()
			network.send(t, request(t, "localoy", shopURL))
			time.Sleep(want - time.Millisecond)
			require.EqualValues(t, 1, sockets.open.Load())
			time.Sleep(2 * time.Millisecond)
			require.Zero(t, sockets.open.Load())
		})
	}
}

func TestServerThatAcceptsOneConnectionGetsEveryRequestOnIt(t *testing.T) {
	serve := func(conn net.Conn) {
		for readRequest(conn) {
			time.Sleep(100 * time.Millisecond)
			_, _ = io.WriteString(conn, status(200, ""))
		}
	}
	for _, url := range []string{shopURL, secureURL} {
		synctest.Test(t, func(t *testing.T) {
			network := scripted(serve)
			if url == secureURL {
				network = inMemoryTLS(t, &tls.Config{}, func(conn *tls.Conn) { serve(conn) })
			}
			var accepted atomic.Bool
			defer time.Sleep(2 * time.Minute)
			network.wrapConns(func(conn net.Conn) net.Conn {
				if accepted.Swap(true) {
					time.Sleep(time.Minute)
				} else {
					time.Sleep(100 * time.Millisecond)
				}
				return conn
			})
			began := time.Now()
			burst(t, network.client(t), request(t, "localoy", url))
			assert.Equal(t, (1+concurrency)*100*time.Millisecond, time.Since(began), url)
			// A request can lose its own connection to another, and dial again.
			assert.LessOrEqual(t, network.dials.Load(), int32(concurrency+1), url)
		})
	}
}

func TestHostWhoseServersDifferInProtocolGetsEveryRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var handshakes atomic.Int32
		config := &tls.Config{}
		config.GetConfigForClient = func(*tls.ClientHelloInfo) (*tls.Config, error) {
			if handshakes.Add(1) == 1 {
				time.Sleep(100 * time.Millisecond)
				return nil, nil
			}
			time.Sleep(200 * time.Millisecond)
			return &tls.Config{Certificates: config.Certificates, NextProtos: []string{"h2", "http/1.1"}}, nil
		}
		network := inMemoryTLS(t, config, func(conn *tls.Conn) {
			if conn.ConnectionState().NegotiatedProtocol != "h2" {
				time.Sleep(time.Second)
				exchange(conn, status(200, "Connection: close\r\n"))
			}
			hang(conn)
		})
		sockets := network.countSockets()
		burst(t, network.client(t), request(t, "localoy", secureURL))
		// A spare connection expires.
		time.Sleep(time.Minute)
		assert.Zero(t, sockets.open.Load())
	})
}
