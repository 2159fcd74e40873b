package topics

import (
	"bytes"
	"cmp"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

// LogDecoder is DecodeLogEntry for many records. Each delivery of a batch repeats the request's headers and the response, which are most
// of its entry. A LogDecoder decodes those once, and its entries share them. It remembers them all, so use one for each poll.
type LogDecoder struct {
	// Both are keyed by their encoded form.
	requests  map[string]*hookferryv1.AttemptRequest
	responses map[string]*hookferryv1.AttemptResponse
}

// Decode reads a record of the log topic.
func (d *LogDecoder) Decode(value []byte) (*hookferryv1.LogEntry, error) {
	if entry := d.decodeBatched(value); entry != nil {
		return entry, checkLogEntry(entry)
	}
	return DecodeLogEntry(value)
}

// decodeBatched returns nil unless value is one batched attempt, laid out as the sender writes it.
func (d *LogDecoder) decodeBatched(value []byte) *hookferryv1.LogEntry {
	const deliveriesField, attemptField, requestField, responseField = 3, 10, 6, 7
	if !bytes.Contains(value, []byte("bat_")) {
		return nil
	}
	entryBytes, stateBytes := cutLastField(value, deliveriesField)
	stateBytes, attemptBytes := cutLastField(stateBytes, attemptField)
	attemptBytes, responseBytes := cutLastField(attemptBytes, responseField)
	attemptBytes, requestBytes := cutLastField(attemptBytes, requestField)
	if requestBytes == nil || responseBytes == nil {
		return nil
	}
	sharedBytes, ownBytes := cutURLAndHeaders(requestBytes)
	shared, requestErr := decodeOnce(&d.requests, sharedBytes)
	response, responseErr := decodeOnce(&d.responses, responseBytes)

	// One allocation holds them all.
	var all struct {
		entry   hookferryv1.LogEntry
		state   hookferryv1.DeliveryState
		attempt hookferryv1.Attempt
		request hookferryv1.AttemptRequest
	}
	merge := proto.UnmarshalOptions{Merge: true}
	err := cmp.Or(requestErr, responseErr, merge.Unmarshal(entryBytes, &all.entry), merge.Unmarshal(stateBytes, &all.state),
		merge.Unmarshal(attemptBytes, &all.attempt), merge.Unmarshal(ownBytes, &all.request))
	if err != nil || all.request.GetBatch() == nil || all.request.GetUrl() != "" || len(all.request.GetHeaders()) > 0 {
		return nil
	}
	all.request.Url, all.request.Headers = shared.GetUrl(), shared.GetHeaders()
	all.attempt.Request, all.attempt.Response, all.state.Attempt = &all.request, response, &all.attempt
	all.entry.Deliveries = []*hookferryv1.DeliveryState{&all.state}
	return &all.entry
}

func decodeOnce[T any, M interface {
	*T
	proto.Message
}](known *map[string]M, encoded []byte) (M, error) {
	if message, ok := (*known)[string(encoded)]; ok {
		return message, nil
	}
	message := M(new(T))
	if err := proto.Unmarshal(encoded, message); err != nil {
		return nil, err
	}
	if *known == nil {
		*known = map[string]M{}
	}
	(*known)[string(encoded)] = message
	return message, nil
}

// cutLastField splits off a message's last field. Both results are nil unless that has the given number, and no other field does.
func cutLastField(encoded []byte, field protowire.Number) (before, value []byte) {
	for rest := encoded; len(rest) > 0; {
		number, kind, size := protowire.ConsumeField(rest)
		if size < 0 || number == field && (kind != protowire.BytesType || size < len(rest)) {
			break
		}
		if number == field {
			_, _, tagSize := protowire.ConsumeTag(rest)
			value, _ = protowire.ConsumeBytes(rest[tagSize:])
			return encoded[:len(encoded)-len(rest)], value
		}
		rest = rest[size:]
	}
	return nil, nil
}

// cutURLAndHeaders splits an AttemptRequest after the fields that a batch's deliveries share.
func cutURLAndHeaders(request []byte) (shared, own []byte) {
	const headersField = 2
	for own = request; ; {
		number, kind, size := protowire.ConsumeField(own)
		if size < 0 || number > headersField || kind != protowire.BytesType {
			return request[:len(request)-len(own)], own
		}
		own = own[size:]
	}
}
