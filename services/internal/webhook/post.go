package webhook

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"syscall"
)

// maxResends bounds the resends of post, since the request itself may be what
// makes the receiver hang up.
const maxResends = 2

// post sends m, and sends it again if the receiver closed a kept-alive
// connection just as it was reused. net/http does that by itself, but neither
// over HTTP/2 nor when the close interrupts the writing of a long body.
//
// It calls the transport directly, so no redirect is followed or even parsed.
func (c *Client) post(ctx context.Context, target *Target, m message) (*http.Response, error) {
	for resends := 0; ; resends++ {
		watch := new(connectionWatch)
		response, err := c.config.Transport.RoundTrip(m.httpRequest(watch.attach(ctx), target))
		if err == nil || resends == maxResends || !watch.wasStale(err) {
			return response, err
		}
	}
}

func (m *message) httpRequest(ctx context.Context, target *Target) *http.Request {
	whole := m.body.whole
	request := http.Request{
		Method:        http.MethodPost,
		URL:           target.url,
		Header:        m.httpHeader(),
		ContentLength: int64(len(whole)),
		Body:          io.NopCloser(bytes.NewReader(whole)),
		GetBody:       func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(whole)), nil },
	}
	return request.WithContext(ctx)
}

func (m *message) httpHeader() http.Header {
	fields := make(http.Header, len(m.headers)+1)
	// This key lets net/http resend a POST. Having no value, it is not sent.
	fields["Idempotency-Key"] = nil
	values := make([]string, len(m.headers))
	for i, h := range m.headers {
		values[i] = h.value
		fields[h.name] = values[i : i+1 : i+1]
	}
	return fields
}

// connectionWatch follows one request's use of its connection.
type connectionWatch struct {
	trace            httptrace.ClientTrace
	reused, answered atomic.Bool
}

func (w *connectionWatch) attach(ctx context.Context) context.Context {
	w.trace.GotConn = func(info httptrace.GotConnInfo) { w.reused.Store(info.Reused) }
	w.trace.GotFirstResponseByte = func() { w.answered.Store(true) }
	return httptrace.WithClientTrace(ctx, &w.trace)
}

func (w *connectionWatch) wasStale(err error) bool {
	return w.reused.Load() && !w.answered.Load() && isHangUp(err)
}

func isHangUp(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, net.ErrClosed) ||
		errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}
