//go:build linux

package bench

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// behaviour is how a group's endpoints respond.
type behaviour int

const (
	immediate  behaviour = iota
	slow                 // after slowResponse, until the receiver heals
	hanging              // not at all, until the receiver heals
	failsFirst           // 503 to a delivery's first attempt
	stuckKeys            // 503 to one ordering key in oneKeyIn, until the receiver heals
	stuckFirst           // 503 to a flow's first event, until the receiver heals
)

func (b behaviour) isStuck(event int) bool {
	return b == stuckKeys && event%oneKeyIn == 0 || b == stuckFirst && event == 0
}

const (
	slowResponse = 2 * time.Second
	accepted     = "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: 2\r\n\r\nok"
	refused      = "HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\n\r\n"
)

// receiver serves every endpoint. It speaks just enough HTTP/1.1, because
// net/http's server would take CPU from what is being measured.
type receiver struct {
	url    string
	healed context.Context
	// heal makes slow and hanging endpoints respond at once, so that their backlog can be checked for loss.
	heal context.CancelFunc

	// batches counts the requests that were batches, and batched their events.
	batches, batched atomic.Int64

	mu    sync.RWMutex
	flows []*flow
}

func newReceiver(b *testing.B, secure bool) *receiver {
	b.Helper()
	listener, err := new(net.ListenConfig).Listen(b.Context(), "tcp", "127.0.0.1:0")
	require.NoError(b, err)
	r := &receiver{url: "http://" + listener.Addr().String()}
	if secure {
		r.url, listener = "https://"+listener.Addr().String(), tls.NewListener(listener, trustedTLS(b))
	}
	r.healed, r.heal = context.WithCancel(b.Context())
	b.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err != nil {
				time.Sleep(10 * time.Millisecond) // Out of files, until some close.
				continue
			}
			go r.serve(conn)
		}
	}()
	return r
}

// trustedTLS borrows httptest's certificate, and has processes started later trust it.
func trustedTLS(b *testing.B) *tls.Config {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	b.Setenv("SSL_CERT_FILE", rig.File(b, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))))
	return &tls.Config{Certificates: server.TLS.Certificates}
}

// expect makes a flow whose arrivals the receiver records.
func (r *receiver) expect(to group, events int, payloads []payload) *flow {
	r.mu.Lock()
	defer r.mu.Unlock()
	f := &flow{
		id: len(r.flows), to: to, payloads: payloads,
		sent: make([]timestamp, events), refused: make([]timestamp, events*to.fanOut), arrived: make([]timestamp, events*to.fanOut),
	}
	r.flows = append(r.flows, f)
	return f
}

// serve ends when the sender closes the connection, or exits.
func (r *receiver) serve(conn net.Conn) {
	defer conn.Close()
	in := bufio.NewReader(conn)
	var q request
	for q.read(in) == nil {
		if q.isBatch {
			r.acceptBatch(&q)
			if _, err := io.WriteString(conn, accepted); err != nil {
				return
			}
			continue
		}
		f := r.flow(q.flow)
		delivery, response := q.event*f.to.fanOut+q.endpoint, accepted
		switch {
		case f.to.behaviour == failsFirst && q.attempt == 1, f.to.behaviour.isStuck(q.event) && r.healed.Err() == nil:
			f.refused[delivery].mark()
			response = refused
		case f.to.behaviour == slow && !r.stall(conn, in, time.Now().Add(slowResponse)):
			return
		case f.to.behaviour == hanging && !r.stall(conn, in, time.Time{}):
			return
		default:
			f.arrive(delivery, q.deliveryID)
		}
		if _, err := io.WriteString(conn, response); err != nil {
			return
		}
	}
}

func (r *receiver) flow(id int) *flow {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.flows[id]
}

// acceptBatch finds the elements by a field that no payload has, which costs far less than parsing them.
func (r *receiver) acceptBatch(q *request) {
	r.batches.Add(1)
	for rest := q.body; ; {
		before, after, found := bytes.Cut(rest, []byte(`","occurredAt":"`))
		if !found {
			return
		}
		rest = after
		const idField = `{"id":"`
		id, _, _ := bytes.Cut(before[bytes.LastIndex(before, []byte(idField))+len(idField):], []byte(`"`))
		flow, event, _ := bytes.Cut(id, []byte("-"))
		f := r.flow(number(flow))
		f.arrive(number(event)*f.to.fanOut+q.endpoint, nil)
		r.batched.Add(1)
	}
}

// stall reports whether the sender is still there at the deadline, or when the
// receiver heals. It waits in a read, so that abandoned sockets do not pile up.
func (r *receiver) stall(conn net.Conn, in *bufio.Reader, until time.Time) bool {
	if r.healed.Err() != nil {
		return true
	}
	_ = conn.SetReadDeadline(until)
	woken := make(chan struct{})
	stop := context.AfterFunc(r.healed, func() {
		_ = conn.SetReadDeadline(time.Now())
		close(woken)
	})
	_, err := in.Peek(1)
	if !stop() {
		<-woken
	}
	return errors.Is(err, os.ErrDeadlineExceeded) && conn.SetReadDeadline(time.Time{}) == nil
}

// request holds the parts of an HTTP request that the receiver uses.
type request struct {
	flow, event, attempt int
	// endpoint is the index among the tenant's endpoints. It is the last segment of the path.
	endpoint   int
	deliveryID []byte
	// Only a batch's body is kept.
	isBatch bool
	body    []byte
}

func (q *request) read(in *bufio.Reader) error {
	line, err := in.ReadSlice('\n')
	if err != nil {
		return err
	}
	path := bytes.TrimSuffix(line, []byte(" HTTP/1.1\r\n"))
	q.endpoint = number(path[bytes.LastIndexByte(path, '/')+1:])
	length := 0
	q.isBatch = false
	for {
		if line, err = in.ReadSlice('\n'); err != nil {
			return err
		}
		name, value, isHeader := bytes.Cut(bytes.TrimSpace(line), []byte(": "))
		switch {
		case !isHeader && len(name) == 0 && q.isBatch:
			q.body = slices.Grow(q.body[:0], length)[:length]
			_, err = io.ReadFull(in, q.body)
			return err
		case !isHeader && len(name) == 0:
			_, err = in.Discard(length)
			return err
		case named(name, "Content-Length"):
			length = number(value)
		case named(name, "X-Localoy-Batch-Size"):
			q.isBatch = true
		case named(name, "X-Localoy-Event-Id"):
			flow, event, _ := bytes.Cut(value, []byte("-"))
			q.flow, q.event = number(flow), number(event)
		case named(name, "X-Localoy-Delivery-Attempt"):
			q.attempt = number(value)
		case named(name, "X-Localoy-Delivery-Id"):
			q.deliveryID = append(q.deliveryID[:0], value...)
		}
	}
}

func named(name []byte, want string) bool {
	return len(name) == len(want) && bytes.EqualFold(name, []byte(want))
}

func number(digits []byte) int {
	n, _ := strconv.Atoi(string(digits)) // A garbled request shows as a lost delivery.
	return n
}
