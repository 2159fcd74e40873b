package webhook

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/outbound/message"
)

// maxResends limits the transport's own resends, of a request that an HTTP/2 server turned away.
const maxResends = 1

// maxRoundTrip tells two kinds of 408 apart. A quicker one closed an idle connection. A slower one responds to our request.
const maxRoundTrip = time.Second

var errKeptHangingUp = errors.New("the receiver kept hanging up")

// post sends c, and sends it once more on a new connection if the first one was unfit for it, such as a kept-alive one that
// the receiver closed just as it was reused.
//
// It calls the transport directly, so no redirect is followed or even parsed.
func (s *server) post(ctx context.Context, tracked *egress.Request, c *call) (*http.Response, error) {
	trace := &connTrace{tracked: tracked}
	ctx = trace.attach(ctx)
	send := func() (*http.Response, error) { return s.client.config.Transport.RoundTrip(s.httpRequest(ctx, c)) }
	response, err := send()
	if err == nil && trace.wasIdleTimeout(response) {
		_ = response.Body.Close()
		tracked.NewConnection = true
		response, err = send()
	} else if err != nil && trace.wasStale(err) {
		tracked.NewConnection = true
		response, err = send()
	}
	// The resend can be the first to learn this. The transport has noted it, and makes the next connection with HTTP/1.1.
	if errors.Is(err, egress.ErrHTTP1Required) {
		tracked.NewConnection = true
		return send()
	}
	return response, err
}

func (s *server) httpRequest(ctx context.Context, c *call) *http.Request {
	whole, resends := c.body, 0
	request := http.Request{
		Method:        http.MethodPost,
		URL:           s.url,
		Host:          s.hostHeader,
		Header:        httpHeader(c.headers),
		ContentLength: int64(len(whole)),
		Body:          io.NopCloser(bytes.NewReader(whole)),
		GetBody: func() (io.ReadCloser, error) {
			if resends++; resends > maxResends {
				return nil, errKeptHangingUp
			}
			return io.NopCloser(bytes.NewReader(whole)), nil
		},
	}
	return request.WithContext(ctx)
}

func httpHeader(headers message.Headers) http.Header {
	fields := make(http.Header, len(headers))
	values := make([]string, len(headers))
	for i, h := range headers {
		values[i] = h.Value
		fields[h.Name] = values[i : i+1 : i+1]
	}
	return fields
}

// connTrace records how one request used its connection.
type connTrace struct {
	tracked           *egress.Request
	trace             httptrace.ClientTrace
	reused, responded atomic.Bool
	// sentAt needs no lock, because GotConn runs on the request's own goroutine.
	sentAt time.Time
}

func (w *connTrace) attach(ctx context.Context) context.Context {
	w.trace.GetConn = func(string) { w.tracked.GetConn() }
	w.trace.GotConn = func(info httptrace.GotConnInfo) {
		w.reused.Store(info.Reused)
		w.sentAt = time.Now()
		w.tracked.GotConn(info)
	}
	w.trace.WroteRequest = w.tracked.WroteRequest()
	w.trace.GotFirstResponseByte = func() { w.responded.Store(true) }
	return httptrace.WithClientTrace(ctx, &w.trace)
}

func (w *connTrace) wasStale(err error) bool {
	broke := isHangUp(err) || errors.Is(err, egress.ErrStreamReset)
	// Over HTTP/2, even a new connection can use up the transport's resends, by turning a request away unprocessed.
	return !w.responded.Load() && (w.reused.Load() && broke || errors.Is(err, egress.ErrStale) || errors.Is(err, errKeptHangingUp) || w.tracked.Evicted())
}

// wasIdleTimeout detects the 408 with which some servers close an idle connection, and which crossed the request on its way.
func (w *connTrace) wasIdleTimeout(response *http.Response) bool {
	return response.StatusCode == http.StatusRequestTimeout && response.Close && w.reused.Load() && time.Since(w.sentAt) < maxRoundTrip
}

func isHangUp(err error) bool { return egress.IsHangUp(err) || errors.Is(err, errKeptHangingUp) }
