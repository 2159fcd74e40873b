package egress

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"
)

// ErrStale means that a connection from the pool ended before any response. The server had most likely closed it already.
var ErrStale = errors.New("the kept-alive connection had ended")

// http1Client makes one request at a time on one connection, in the caller's goroutine. http.Transport passes each request
// through two more goroutines, which costs as much CPU as the exchange itself. net/http still parses the response.
type http1Client struct {
	conn   *http1Conn
	socket *socket
	reader *bufio.Reader
	pool   *http1Pool

	// dialledFor is the request that opened the connection, until a request uses it.
	dialledFor *Request
	// arrived gets the result of watch. It is nil until the connection has been idle.
	arrived chan error
	expiry  *time.Timer
	// isIdle is guarded by the pool's lock.
	isIdle bool
	// unsent says that the latest request has not been written whole.
	unsent atomic.Bool
}

func newHTTP1Client(conn net.Conn, s *socket, pool *http1Pool, dialledFor *Request) *http1Client {
	c := &http1Client{conn: newHTTP1Conn(conn), socket: s, pool: pool, dialledFor: dialledFor}
	c.reader = bufio.NewReader(c.conn)
	return c
}

// roundTrip gives the connection back to its pool, or closes it, once the response's body is closed.
func (c *http1Client) roundTrip(request *http.Request, r *Request, trace *httptrace.ClientTrace) (*http.Response, error) {
	ctx, reused := request.Context(), c.dialledFor != r
	c.dialledFor = nil
	if trace.GotConn != nil {
		trace.GotConn(httptrace.GotConnInfo{Conn: c.conn, Reused: reused})
	}
	c.conn.awaited.Store(r)
	keep := context.AfterFunc(ctx, c.abort)

	var response *http.Response
	err := c.send(request, trace)
	if err == nil {
		err = c.awaitResponse()
	}
	if err == nil {
		if trace.GotFirstResponseByte != nil {
			trace.GotFirstResponseByte()
		}
		response, err = c.readResponse(request)
	} else if reused {
		err = fmt.Errorf("%w: %w", ErrStale, err)
	}
	if err != nil {
		keep()
		c.abort()
		return nil, cmp.Or(context.Cause(ctx), err)
	}

	body := &http1Body{Reader: response.Body, client: c, keep: keep, last: response.Close || response.StatusCode == http.StatusSwitchingProtocols}
	if body.ended = response.Body == http.NoBody; body.ended && !c.unsent.Load() {
		return response, body.Close()
	}
	response.Body = body
	return response, nil
}

// send writes a large request in the background, because the server may respond before it has read it all. If that write
// fails, so does the read.
func (c *http1Client) send(request *http.Request, trace *httptrace.ClientTrace) error {
	c.unsent.Store(true)
	if request.ContentLength <= maxSmallBodyBytes {
		return c.write(request, trace)
	}
	go func() { _ = c.write(request, trace) }()
	return nil
}

func (c *http1Client) write(request *http.Request, trace *httptrace.ClientTrace) error {
	err := writeRequest(c.conn, request)
	c.unsent.Store(err != nil)
	if trace.WroteRequest != nil {
		trace.WroteRequest(httptrace.WroteRequestInfo{Err: err})
	}
	return err
}

func (c *http1Client) awaitResponse() error {
	if c.arrived != nil {
		return <-c.arrived
	}
	_, err := c.reader.Peek(1)
	return err
}

func (c *http1Client) readResponse(request *http.Request) (*http.Response, error) {
	for {
		response, err := http.ReadResponse(c.reader, request)
		if err != nil || !(head{status: response.StatusCode}).isInterim() {
			return response, err
		}
	}
}

// startWatching is called before the connection goes to the pool.
func (c *http1Client) startWatching() {
	if c.arrived == nil {
		c.arrived, c.expiry = make(chan error, 1), time.AfterFunc(idleTimeout, func() { c.closeIfIdle() })
	} else {
		c.expiry.Reset(idleTimeout)
	}
	c.conn.bodyLeft = 0
	go c.watch()
}

// watch waits for the next response. If anything comes while the connection is idle, the server is done with it.
func (c *http1Client) watch() {
	if _, err := c.reader.Peek(1); !c.closeIfIdle() {
		c.arrived <- err
	}
}

func (c *http1Client) closeIfIdle() bool {
	wasIdle := c.pool.remove(c)
	if wasIdle {
		c.close()
	}
	return wasIdle
}

// close lets TLS send its close_notify first.
func (c *http1Client) close() {
	_ = c.conn.Close()
	c.abort()
}

// abort interrupts whatever is being read or written.
func (c *http1Client) abort() {
	_ = c.socket.Close()
	if c.expiry != nil {
		c.expiry.Stop()
	}
}

// http1Body is a response's body, and decides what becomes of its connection.
type http1Body struct {
	io.Reader
	client *http1Client
	// keep stops the request's context from closing the connection. It returns false if that comes too late.
	keep func() bool
	// last says that the server takes no more requests on the connection.
	last, ended bool
}

func (b *http1Body) Read(buffer []byte) (int, error) {
	if b.client == nil {
		return 0, http.ErrBodyReadAfterClose
	}
	n, err := b.Reader.Read(buffer)
	b.ended = err == io.EOF
	return n, err
}

func (b *http1Body) Close() error {
	c := b.client
	switch b.client = nil; {
	case c == nil:
	case !b.keep() || !b.ended || c.unsent.Load():
		c.abort()
	case b.last || c.reader.Buffered() > 0 || c.conn.hasUnread():
		c.close()
	default:
		c.pool.put(c)
	}
	return nil
}
