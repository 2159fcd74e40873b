package web

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"slices"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// repeatedPayloadBytes is the largest payload that is repeated in each attempt's request body.
const repeatedPayloadBytes = 4 << 10

// payloadView is what a delivery's page shows of its event.
type payloadView struct {
	Data template.HTML
	// Version is the payload version that Data is in, if there are any.
	Version string
	// Body is the latest request's, if that was converted or transformed.
	Body template.HTML
}

type timelineEntry struct {
	AttemptView
	RequestBody string
}

// viewPayload has the data in the version that was sent, or else in the one that would be. e is nil if the endpoint was deleted.
func (v Viewer) viewPayload(d *deliverylog.Delivery, e *control.Endpoint) payloadView {
	versions := v.Control.EventTypes.Versions
	var sent *hookferryv1.AttemptRequest
	event, version := d.Event, d.Event.GetPayloadVersion()
	if len(d.Attempts) > 0 {
		sent = d.Attempts[len(d.Attempts)-1].GetRequest()
		version = cmp.Or(payload.VersionOf(sent), version)
	} else if e != nil {
		version = e.PayloadVersion
	}
	if converted, _, err := versions.Convert(event, version); err == nil {
		event = converted
	}
	view := payloadView{Data: PrettyJSON(string(event.GetData())), Body: PrettyJSON(string(sent.GetBody()))}
	if versions != nil {
		view.Version = cmp.Or(event.GetPayloadVersion(), versions.Oldest())
	}
	return view
}

// timelineOf is newest first. It shows a long body only once.
func (v Viewer) timelineOf(d *deliverylog.Delivery, kind endpoint.Kind) (entries []timelineEntry) {
	data := d.Event.GetData()
	if d.PayloadRemoved {
		data = []byte("…the body was removed…")
	} else if len(data) > repeatedPayloadBytes {
		data = []byte("…the payload…")
	}
	for i, attempt := range slices.Backward(d.Attempts) {
		body := delivery.BodyOf(attempt.GetRequest(), &hookferryv1.Event{Data: data})
		switch isLong := len(attempt.GetRequest().GetBody()) > repeatedPayloadBytes; {
		case isLong && len(entries) == 0:
			body = []byte("…see Body sent…")
		case isLong && bytes.Equal(body, d.Attempts[i+1].GetRequest().GetBody()):
			body = fmt.Appendf(nil, "…the same body as in attempt %d…", d.Attempts[i+1].GetNumber())
		}
		entries = append(entries, timelineEntry{AttemptView{Attempt: attempt, kind: kind, audience: v.Audience}, string(body)})
	}
	return entries
}
