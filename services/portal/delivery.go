package portal

import (
	"errors"
	"html/template"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/filter"
)

// repeatedPayloadBytes is the largest payload that each attempt shows again.
const repeatedPayloadBytes = 4 << 10

type deliveryPage struct {
	Frame
	Delivery deliveryView
	// Endpoint is nil if it was deleted.
	Endpoint *control.Endpoint
	Payload  template.HTML
	// Attempts is newest first.
	Attempts []timelineEntry
	Curl     string
	// FilterProblem is what the endpoint's present filter makes of a delivery that a filter kept back.
	FilterProblem string
}

// Hold explains why we hold the endpoint's deliveries back, if we do.
func (p deliveryPage) Hold() string {
	switch e := (endpointView{Endpoint: p.Endpoint}); {
	case p.Endpoint == nil:
	case e.OurOutage():
		return e.WaitsFor()
	case e.InGrace():
		return "Its endpoint has started to fail, so we try one delivery at a time until one succeeds."
	}
	return ""
}

type timelineEntry struct {
	attemptView
	RequestBody string
}

// filterProblem evaluates the filter again, because the log keeps only that there was an error.
func filterProblem(expression string, e *hookferryv1.Event) string {
	if expression == "" {
		return ""
	}
	if _, err := new(filter.Cache).Matches(expression, &filter.Event{Type: e.GetType(), Data: e.GetData()}); err != nil {
		return err.Error()
	}
	return ""
}

func showDelivery(v *visit) error {
	d, err := v.Control.Deliveries.Get(v.ctx, v.link.Tenant, v.id())
	if err != nil {
		return err
	}
	payload := string(d.Event.GetData())
	page := deliveryPage{Frame: v.frame(d.Event.GetType(), "deliveries"), Payload: prettyJSON(payload)}

	var endpointName string
	page.Endpoint, err = v.endpoint(d.State.GetEndpointId())
	if err == nil {
		endpointName = nameOf(page.Endpoint)
	} else if _, deleted := errors.AsType[control.NotFoundError](err); !deleted {
		return err
	}
	page.Delivery = v.viewDelivery(d, endpointName)

	if d.State.GetReason() == delivery.FilterError && page.Endpoint != nil {
		page.FilterProblem = filterProblem(page.Endpoint.Filter, d.Event)
	}
	if last := d.State.GetAttempt(); last != nil {
		page.Curl = curlCommand(last.GetRequest(), payload)
	}
	if len(payload) > repeatedPayloadBytes {
		payload = "…the payload…"
	}
	for _, attempt := range slices.Backward(d.Attempts) {
		page.Attempts = append(page.Attempts, timelineEntry{attemptView{Attempt: attempt}, bodyOf(attempt.GetRequest(), payload)})
	}
	return v.show("delivery", page)
}

func replayDelivery(v *visit) error {
	replay, err := v.Control.Deliveries.Replay(v.ctx, v.link.Tenant, v.id())
	if err != nil {
		return err
	}
	return v.goTo("/deliveries/" + replay.State.GetId() + "?done=replayed")
}

func bodyOf(request *hookferryv1.AttemptRequest, payload string) string {
	return string(request.GetBodyPrefix()) + payload + string(request.GetBodySuffix())
}

// curlCommand repeats a request in a POSIX shell. Its options take each value as it
// is: without them, curl expands brackets in a URL and reads a body that begins with @ from a file.
func curlCommand(request *hookferryv1.AttemptRequest, payload string) string {
	lines := []string{"curl --globoff --url " + shellQuote(request.GetUrl())}
	for _, header := range request.GetHeaders() {
		lines = append(lines, "--header "+shellQuote(header.GetName()+": "+header.GetValue()))
	}
	return strings.Join(append(lines, "--data-raw "+shellQuote(bodyOf(request, payload))), " \\\n  ")
}

// shellEscapes spells out a carriage return, which a browser or a terminal would turn into a line feed.
var shellEscapes = strings.NewReplacer("'", `'\''`, "\r", `'"$(printf '\r')"'`)

func shellQuote(text string) string { return "'" + shellEscapes.Replace(text) + "'" }
