package event

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
)

// MaxBatchEvents is the limit on the events of one request.
const MaxBatchEvents = 1000

// MaxBatchBytes is the limit on the body of a batch. It has room for the largest event.
func MaxBatchBytes(maxEventBytes int) int { return max(4<<20, maxEventBytes+1<<10) }

// Split returns one message for each item of a JSON array of events.
func (m Message) Split() ([]Message, error) {
	value := bytes.TrimPrefix(m.value, []byte(byteOrderMark))
	// With a bytes.Buffer, the values that the decoder returns are parts of the input.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value), eventrule.JSONOptions...)
	if opening, err := decoder.ReadToken(); err != nil || opening.Kind() != '[' {
		return nil, &FieldError{Cause: "the body must be a JSON array of events"}
	}
	var item Message
	if isStructured(m.mediaType) {
		item.mediaType = cloudEventType
	}
	var items []Message
	for decoder.PeekKind() != ']' {
		var err error
		if item.value, err = decoder.ReadValue(); err != nil {
			return nil, eventrule.SyntaxError("", err)
		}
		if items = append(items, item); len(items) > MaxBatchEvents {
			return nil, &FieldError{Cause: fmt.Sprintf("the batch has too many events; the limit is %d", MaxBatchEvents)}
		}
	}
	if _, err := decoder.ReadToken(); err != nil {
		return nil, eventrule.SyntaxError("", err)
	}
	if !isBlank(value[decoder.InputOffset():]) {
		return nil, &FieldError{Cause: "not valid JSON: more follows the array's closing bracket"}
	}
	return items, nil
}

// Size is the length of the message's value.
func (m Message) Size() int { return len(m.value) }

// CheckSize returns a *FieldError if an event of size bytes is over the limit.
func CheckSize(size, limit int) error {
	if size > limit {
		return &FieldError{Cause: fmt.Sprintf("the event has %d bytes; the limit is %d (--max-event-bytes)", size, limit)}
	}
	return nil
}
