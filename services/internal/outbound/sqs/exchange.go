package sqs

import (
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/hookferry/hookferry/services/internal/outbound/queue"
	"github.com/hookferry/hookferry/services/internal/outbound/webhook"
)

// maxResponseBytes is many times the size of a receipt or an error.
const maxResponseBytes = 16 << 10

// exchange is the SDK's HTTP client for one attempt. It keeps what came back, for the log.
type exchange struct {
	send func(*http.Request, func(*http.Response)) error

	status int
	body   string
	// err is why there was no response.
	err error
}

func (p *producer) newExchange(ctx context.Context, a queue.Attempt) *exchange {
	return &exchange{send: func(request *http.Request, read func(*http.Response)) error {
		kind, text, err := p.http.Post(ctx, webhook.Post{
			Request: request, Deadline: a.Deadline, Redactor: a.Redactor, NewConnection: a.Test, AfterFailure: a.Delivery.GetAttempt() > 1,
		}, read)
		if err == nil && kind != 0 {
			return &queue.NoResponse{Kind: kind, Text: text}
		}
		return err
	}}
}

// Do gives the SDK only the start of a response.
func (e *exchange) Do(request *http.Request) (*http.Response, error) {
	var header http.Header
	e.err = e.send(request, func(response *http.Response) {
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes)) // A part of a body is no receipt, and is refused as such.
		e.status, e.body, header = response.StatusCode, string(body), response.Header
	})
	if e.err != nil {
		return nil, e.err
	}
	return &http.Response{StatusCode: e.status, Header: header, Body: io.NopCloser(strings.NewReader(e.body))}, nil
}
