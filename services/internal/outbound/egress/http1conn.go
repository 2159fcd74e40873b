package egress

import (
	"bytes"
	"errors"
	"io"
	"net"
	"sync/atomic"
	"time"
)

var errEndlessInterims = errors.New("too many 1xx responses")

// http1Conn stands between http.ReadResponse and a server. net/http rejects a whole response for one flaw in its head, and the
// receiver would then get again what it has accepted. So this repairs the head, and drops the bytes that follow a body.
// A response without flaws passes through without a copy.
type http1Conn struct {
	net.Conn
	// awaited is set when a request is about to be written, and taken when its response begins.
	awaited atomic.Pointer[Request]

	// One goroutine at a time reads, and uses the rest.

	// current is the request whose final head has not been passed on yet.
	current *Request
	// interimBytes is the size of the 1xx responses that came before that head. net/http sees them only shortened.
	interimBytes int
	// reused says that an earlier response may have left bytes behind.
	reused bool
	// head and unread come, in this order, before anything more is read. err follows them.
	head, unread []byte
	err          error
	// bodyLeft is how many bytes the body still has, or unknownLength.
	bodyLeft int64
}

func newHTTP1Conn(conn net.Conn) *http1Conn { return &http1Conn{Conn: conn, bodyLeft: unknownLength} }

func (c *http1Conn) Read(buffer []byte) (int, error) {
	if len(c.head) > 0 {
		return take(buffer, &c.head), nil
	}
	n, err := c.readRaw(buffer)
	if n == 0 {
		return 0, err
	}
	if r := c.awaited.Swap(nil); r != nil {
		c.current = r
	}
	switch {
	case c.current != nil:
		if n = c.readHead(buffer, n); n == 0 {
			return 0, c.err
		}
		return n, nil
	case c.bodyLeft == 0:
		// Nothing was asked.
		return 0, io.EOF
	}
	return c.countBody(n), nil
}

func (c *http1Conn) hasUnread() bool { return len(c.head)+len(c.unread) > 0 || c.err != nil }

// readRaw never returns both bytes and an error.
func (c *http1Conn) readRaw(buffer []byte) (n int, err error) {
	if len(c.unread) > 0 {
		return take(buffer, &c.unread), nil
	}
	if c.err == nil {
		if n, c.err = c.Conn.Read(buffer); n > 0 {
			return n, nil
		}
	}
	return 0, c.err
}

func take(buffer []byte, from *[]byte) int {
	n := copy(buffer, *from)
	if *from = (*from)[n:]; len(*from) == 0 {
		*from = nil
	}
	return n
}

// countBody returns how many of n bytes belong to the body.
func (c *http1Conn) countBody(n int) int {
	if c.bodyLeft == unknownLength {
		return n
	}
	kept := min(int64(n), c.bodyLeft)
	c.bodyLeft -= kept
	return int(kept)
}

// readHead is given the first n bytes of a response in buffer, and returns how many bytes of buffer to pass on.
// That is 0 if only junk came before the connection ended.
func (c *http1Conn) readHead(buffer []byte, n int) int {
	if size := headSize(buffer[:n]); size > 0 {
		if h, wellFormed := checkHead(buffer[:size]); wellFormed {
			c.beginBody(h)
			return size + c.countBody(n-size)
		}
	}

	data, size := c.collectHead(buffer, n)
	c.head, c.unread = data[:size], append(data[size:len(data):len(data)], c.unread...)
	h, wellFormed := checkHead(c.head)
	if !wellFormed {
		h, c.head = repairHead(c.head)
	}
	if h.isInterim() {
		if c.interimBytes += size; c.interimBytes > maxHeadBytes {
			c.unread, c.err = nil, errEndlessInterims
		}
		return take(buffer, &c.head)
	}
	if c.beginBody(h); c.bodyLeft != unknownLength && int64(len(c.unread)) > c.bodyLeft {
		c.unread = c.unread[:c.bodyLeft]
	}
	return take(buffer, &c.head)
}

// collectHead reads on until data starts with a whole head of the given size. If the head has no end, or is not HTTP, that
// size is all of data, and nothing more is read from the connection.
func (c *http1Conn) collectHead(buffer []byte, n int) (data []byte, size int) {
	var err error
	hasStatus := false
	defer func() {
		if hasStatus {
			_ = c.SetReadDeadline(time.Time{})
		}
	}()
	for skipped := 0; err == nil; n, err = c.readRaw(buffer) {
		searched := max(len(data)-len("\n\r"), 0)
		if data = append(data, buffer[:n]...); searched < len(protocolName) {
			junk := c.junkSize(data)
			data, skipped, searched = data[junk:], skipped+junk, 0
		}
		if !mayStartHead(data) || skipped+len(data) > maxHeadBytes && headSize(data[:min(len(data), maxHeadBytes)]) == 0 {
			c.unread, c.err = nil, io.EOF
			break
		}
		if size = headSize(data[searched:]); size > 0 {
			return data, searched + size
		}
		// Some receivers never write the empty line. Giving up on it before the attempt times out lets their status count.
		if !hasStatus && startsWithFinalStatus(data) {
			hasStatus = true
			_ = c.SetReadDeadline(time.Now().Add(time.Until(c.current.deadline) / 2))
		}
	}
	return data, len(data)
}

// junkSize is how many bytes come before the status line: white space, or what an earlier response had too much.
func (c *http1Conn) junkSize(data []byte) int {
	size := len(data) - len(bytes.TrimLeft(data, "\r\n\t "))
	for c.reused && !mayStartHead(data[size:]) {
		size++
	}
	return size
}

func (c *http1Conn) beginBody(h head) {
	c.current, c.interimBytes, c.reused, c.bodyLeft = nil, 0, true, h.bodyBytes
}
