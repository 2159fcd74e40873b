package api

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/hookferry/hookferry/services/internal/control"
)

// pullWriteTimeout is how long a consumer may take to read a response, which holds memory until then.
const pullWriteTimeout = time.Minute

// ReceiveRequest is the optional body of a poll.
type ReceiveRequest struct {
	Max   *int `json:"max,omitempty" doc:"The most items to return, from 1 to 1000. 10 if absent. A response of large items has fewer."`
	Wait  Wait `json:"wait,omitempty" doc:"How long to wait for the first item, at most 60 seconds. If absent, the response comes at once."`
	Lease Wait `json:"lease,omitempty" doc:"An item that is not acknowledged within this time comes again. From 1 second to 12 hours; 30 seconds if absent."`
}

// PulledItems is the response to a poll.
type PulledItems struct {
	Items []PulledItem `json:"items" nullable:"false"`
}

// PulledItem is the signed request that would have been sent.
type PulledItem struct {
	Receipt string            `json:"receipt" doc:"Send it to the ack route once the item is handled."`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body" doc:"The signature covers this text, as UTF-8."`
}

// AckRequest names the items that were handled.
type AckRequest struct {
	Receipts []string `json:"receipts" nullable:"false" doc:"At most 1000. A late or repeated one is no error."`
}

// Acknowledged is the response to an acknowledgement.
type Acknowledged struct {
	Acknowledged int `json:"acknowledged" doc:"How many deliveries this made delivered. It leaves out those that had ended before."`
}

type receiveInput struct {
	ID   string `path:"id"`
	Body *ReceiveRequest
}

type ackInput struct {
	ID   string `path:"id"`
	Body AckRequest
}

func (s *pullServer) routePull() {
	describe := func(id, pattern, summary string) huma.Operation {
		op := operation("Pull", id, pattern, http.StatusOK, summary)
		op.Security = []map[string][]string{{pullScheme: {}}}
		// readBody has read it. A deadline on the connection would end a long poll.
		op.BodyReadTimeout = -1
		return op
	}
	receive := describe("receivePulled", receivePattern, "Lease a pull endpoint's deliveries")
	items := s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[PulledItems](), true, "")
	receive.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: map[string]*huma.MediaType{"application/json": {Schema: items}}}}
	register(s.server, receive, s.receive)
	register(s.server, describe("acknowledgePulled", ackPattern, "Acknowledge a pull endpoint's deliveries"), s.acknowledge)
}

func (r ReceiveRequest) poll() (poll control.Poll, err error) {
	poll.Max = *cmp.Or(r.Max, new(control.DefaultPullItems))
	if poll.Wait, err = Duration(r.Wait).parse("wait", 0); err == nil {
		poll.Lease, err = Duration(r.Lease).parse("lease", control.DefaultLease)
	}
	return poll, err
}

// receive writes its response itself, to learn whether the consumer was still there.
func (s *pullServer) receive(ctx context.Context, in *receiveInput) (*huma.StreamResponse, error) {
	poll, err := cmp.Or(in.Body, &ReceiveRequest{}).poll()
	if err != nil {
		return nil, err
	}
	received, err := s.Control.Pulls.Receive(ctx, consumerOf(ctx), poll)
	if err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(response huma.Context) {
		_, w := humago.Unwrap(response)
		received.Close(ctx.Err() == nil && writeItems(w, received.Items) == nil)
	}}, nil
}

func writeItems(w http.ResponseWriter, items []control.PulledItem) error {
	connection := http.NewResponseController(w)
	_ = connection.SetWriteDeadline(time.Now().Add(pullWriteTimeout)) // Otherwise the server's own applies.
	w.Header().Set("Content-Type", "application/json")
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(PulledItems{convertAll(items, pulledItemOf)}); err != nil || len(items) == 0 {
		return err
	}
	return connection.Flush()
}

func pulledItemOf(item control.PulledItem) PulledItem {
	return PulledItem{Receipt: item.Receipt, Headers: headersOf(item.Headers.Record()), Body: string(item.Body())}
}

func (s *pullServer) acknowledge(ctx context.Context, in *ackInput) (*bodyOutput[Acknowledged], error) {
	count, err := s.Control.Pulls.Acknowledge(ctx, consumerOf(ctx), in.Body.Receipts)
	return &bodyOutput[Acknowledged]{Acknowledged{count}}, err
}
