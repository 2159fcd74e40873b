package message

import (
	"encoding/json"

	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/outbound"
)

// element is one delivery's part of a batch. It is always an envelope with the event's id. What a single request has in headers of its
// own is in the envelope too, and a transform's result is the envelope's data.
type element struct {
	body
	version string
}

// SizeInBatch is the length of a delivery's element, and of the comma or bracket after it.
func SizeInBatch(r outbound.Request) int {
	var scratch [512]byte
	return len(appendElementStart(scratch[:0], r)) + len(ElementData(r)) + len(envelopeEnd(r)) + 1
}

// ElementData is the data of a delivery's element.
func ElementData(r outbound.Request) []byte {
	if r.Payload.Body != nil {
		return r.Payload.Body
	}
	return r.Event().GetData()
}

// newArray returns a batch's body, and its elements as parts of it.
func newArray(requests []outbound.Request) ([]byte, []element) {
	// If the envelopes are longer than this, the array grows, and the earlier elements keep their own copy.
	const usualEnvelope = 256
	size := 1
	for _, r := range requests {
		size += usualEnvelope + len(ElementData(r))
	}
	array, elements := append(make([]byte, 0, size), '['), make([]element, len(requests))
	for i, r := range requests {
		start := len(array)
		array = appendElementStart(array, r)
		dataStart := len(array)
		array = append(array, ElementData(r)...)
		dataEnd := len(array)
		array = append(array, envelopeEnd(r)...)
		elements[i] = element{
			body{whole: array[start:], prefix: array[start:dataStart], suffix: array[dataEnd:], shaped: isShaped(r)},
			r.Event().GetPayloadVersion(),
		}
		array = append(array, ',')
	}
	array[len(array)-1] = ']'
	return array, elements
}

// appendElementStart writes an element up to its data.
func appendElementStart(b []byte, r outbound.Request) []byte {
	b = append(b, '{')
	envelope := r.Profile.Envelope
	if envelope == profile.EnvelopeStandard || envelope == profile.EnvelopeRaw {
		b, envelope = appendField(b, `"id":`, r.Delivery.GetEvent().GetId()), profile.EnvelopeStandard
	}
	b = appendEnvelopeFields(b, envelope, r.Delivery)
	if version := r.Event().GetPayloadVersion(); version != "" {
		b = appendJSONField(b, `"version":`, version)
	}
	if headers := r.Delivery.GetEvent().GetForwardedHeaders(); len(headers) > 0 {
		b = appendJSONField(b, `"headers":`, headers)
	}
	return append(b, `"data":`...)
}

func appendJSONField[T string | map[string]string](b []byte, key string, value T) []byte {
	encoded, _ := json.Marshal(value) // Strings always encode.
	return append(append(append(b, key...), encoded...), ',')
}
