// Package decoding has the limits and the errors that the decoders of Avro and Protobuf share.
package decoding

import (
	"errors"
	"fmt"
)

const (
	// MaxDepth bounds the stack that a recursive type can take.
	MaxDepth = 500
	// A few bytes can stand for a billion nulls, so the JSON is bounded by the size of the record.
	baseBytes, maxGrowth, maxBytes = 1 << 20, 100, 64 << 20
	// maxPath bounds the path in an error.
	maxPath = 200
)

// ErrTruncated is for a value that announces more bytes than there are.
var ErrTruncated = errors.New("it ends too early")

// Limit is the most bytes of JSON that one record may become.
type Limit int

// LimitFor returns the limit for a record.
func LimitFor(body []byte) Limit { return Limit(min(baseBytes+maxGrowth*len(body), maxBytes)) }

// Check fails if the JSON so far is too long or too deep. Every value adds to the JSON, so this bounds the time too.
func (l Limit) Check(json []byte, depth int) error {
	if len(json) <= int(l) && depth <= MaxDepth {
		return nil
	}
	return l.exceeded(depth)
}

func (l Limit) exceeded(depth int) error {
	if depth > MaxDepth {
		return fmt.Errorf("it is nested more than %d deep", MaxDepth)
	}
	return fmt.Errorf("its JSON would be longer than %d bytes", l)
}

type fieldError struct {
	path  string
	cause error
}

func (e *fieldError) Error() string { return fmt.Sprintf("%.*s: %s", maxPath, e.path, e.cause) }
func (e *fieldError) Unwrap() error { return e.cause }

// In puts the name of a field in front of the path in err.
func In(field string, err error) error {
	if inner, ok := errors.AsType[*fieldError](err); ok {
		inner.path = field + "." + inner.path[:min(len(inner.path), maxPath)]
		return inner
	}
	return &fieldError{field, err}
}
