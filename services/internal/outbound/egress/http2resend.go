package egress

import (
	"errors"
	"net/http"
	"strings"
)

// ErrStreamReset means that an HTTP/2 server ended a request without a response. It may have processed the request.
var ErrStreamReset = errors.New("the server reset the HTTP/2 stream with PROTOCOL_ERROR")

// roundTripHTTP2 takes over net/http's resends, and makes only those of a request that was not processed. net/http
// also resends after a PROTOCOL_ERROR. It names the cause only if the request has no GetBody, and only as text.
func (p *pool) roundTripHTTP2(request *http.Request, r *Request) (*http.Response, error) {
	for body := request.Body; ; {
		once := *request
		once.Body, once.GetBody = body, nil
		response, err := p.http2.RoundTrip(&once)
		if takenBack, ok := errors.AsType[speaksHTTP1Error](err); ok {
			return p.http1.roundTrip(&once, r, takenBack.waiter)
		}
		if err == nil || request.GetBody == nil || !wouldResend(err) {
			return response, r.withHiddenAlert(err)
		}
		if strings.Contains(err.Error(), "PROTOCOL_ERROR") {
			return nil, ErrStreamReset
		}
		if body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
}

func wouldResend(err error) bool {
	text := err.Error()
	return strings.HasPrefix(text, "http2: Transport: cannot retry err") || strings.HasPrefix(text, "net/http: cannot rewind body")
}
