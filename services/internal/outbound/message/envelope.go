package message

import (
	"bytes"
	"strconv"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/outbound"
)

// body is a request's body. The envelope is written by hand around the event's data, because a JSON encoder would not
// preserve the data byte for byte.
type body struct {
	whole []byte
	// prefix and suffix are the parts of whole before and after the data.
	prefix, suffix []byte
	// shaped says that whole does not have the data as the log stores it.
	shaped bool
}

func newBody(r outbound.Request) body {
	if r.Payload.Body != nil {
		return body{whole: r.Payload.Body, shaped: true}
	}
	b := enclose(r.Event().GetData(), r)
	b.shaped = isShaped(r)
	return b
}

func isShaped(r outbound.Request) bool {
	return r.Payload.Body != nil || !bytes.Equal(r.Event().GetData(), r.Delivery.GetEvent().GetData())
}

func (b body) recordIn(request *hookferryv1.AttemptRequest) {
	if b.shaped {
		request.Body = b.whole
	} else {
		request.BodyPrefix, request.BodySuffix = b.prefix, b.suffix
	}
}

func enclose(data []byte, r outbound.Request) body {
	if r.Profile.Envelope == profile.EnvelopeRaw {
		return body{whole: data}
	}
	var scratch [512]byte
	prefix := append(appendEnvelopeFields(append(scratch[:0], '{'), r.Profile.Envelope, r.Delivery), `"data":`...)
	suffix := envelopeEnd(r)
	// The data is copied so that net/http can send headers and body in one write.
	whole := make([]byte, 0, len(prefix)+len(data)+len(suffix))
	whole = append(append(append(whole, prefix...), data...), suffix...)
	return body{whole: whole, prefix: whole[:len(prefix):len(prefix)], suffix: whole[len(prefix)+len(data):]}
}

func envelopeEnd(r outbound.Request) string {
	if r.Test {
		return `,"test":true}`
	}
	return `}`
}

func appendEnvelopeFields(b []byte, envelope profile.Envelope, d *hookferryv1.Delivery) []byte {
	event := d.GetEvent()
	occurredAt := event.GetOccurredAt().AsTime().Format(time.RFC3339Nano)
	switch envelope {
	case profile.EnvelopeLocaloy:
		b = appendField(b, `"id":`, event.GetId())
		b = appendField(b, `"type":`, event.GetType())
		b = appendField(b, `"occurredAt":`, occurredAt)
	case profile.EnvelopeNexor:
		b = appendField(b, `"event_type":`, event.GetType())
		b = appendField(b, `"event_id":`, event.GetId())
		b = appendField(b, `"webhook_id":`, d.GetEndpointId())
		b = appendField(b, `"delivery_id":`, d.GetId())
		b = appendField(b, `"timestamp":`, occurredAt)
		b = appendField(b, `"client_id":`, event.GetTenant())
	case profile.EnvelopeStandard:
		b = appendField(b, `"type":`, event.GetType())
		b = appendField(b, `"timestamp":`, occurredAt)
	case profile.EnvelopeRaw: // It has no fields.
	}
	return b
}

// appendField requires printable ASCII, which Go and JSON quote alike. Ids, types and tenants are validated against a subset
// of it when an event is accepted.
func appendField(b []byte, key, value string) []byte {
	return append(strconv.AppendQuote(append(b, key...), value), ',')
}
