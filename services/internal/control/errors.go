package control

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/storage"
)

// FieldError names the input that is wrong, and the cause.
type FieldError = event.FieldError

// FieldErrors is every mistake in one input.
type FieldErrors []*FieldError

func (e FieldErrors) Error() string {
	texts := make([]string, len(e))
	for i, mistake := range e {
		texts[i] = mistake.Error()
	}
	return strings.Join(texts, "; ")
}

// Unwrap gives the first mistake to callers that show only one.
func (e FieldErrors) Unwrap() error { return e[0] }

// allMistakes returns nil, or FieldErrors, or else the first error of another kind.
func allMistakes(results ...error) error {
	var all FieldErrors
	for _, err := range results {
		if mistakes := Mistakes(err); mistakes != nil {
			all = append(all, mistakes...)
		} else if err != nil {
			return err
		}
	}
	if all == nil {
		return nil
	}
	return all
}

// Mistakes lists the mistakes in an input that err reports. It is nil for any other error.
func Mistakes(err error) FieldErrors {
	if all, ok := errors.AsType[FieldErrors](err); ok {
		return all
	}
	if one, ok := errors.AsType[*FieldError](err); ok {
		return FieldErrors{one}
	}
	return nil
}

// ConflictError means that the current state forbids the operation. It says what to do first.
type ConflictError string

func (e ConflictError) Error() string { return string(e) }

// ForbiddenError says what the caller lacks.
type ForbiddenError string

func (e ForbiddenError) Error() string { return string(e) }

// NotFoundError names the kind of thing that does not exist.
type NotFoundError string

func (e NotFoundError) Error() string { return "no such " + string(e) }

// UnavailableError is a failure on our side whose cause may be shown to the caller.
type UnavailableError string

func (e UnavailableError) Error() string { return string(e) }

const (
	// errKafkaDown says that a write was not acknowledged. It may still take effect.
	errKafkaDown = UnavailableError("no acknowledgement came from Kafka; try again")
	errLogBehind = UnavailableError("the delivery log has not caught up; try again")
)

func invalid(field string, cause error) error {
	if cause == nil {
		return nil
	}
	return &FieldError{Field: field, Cause: cause.Error()}
}

func invalidf(field, format string, args ...any) error {
	return &FieldError{Field: field, Cause: fmt.Sprintf(format, args...)}
}

func invalidIf(wrong bool, field, format string, args ...any) error {
	if !wrong {
		return nil
	}
	return invalidf(field, format, args...)
}

// orNotFound replaces storage.ErrNotFound with an error that names the missing thing.
func orNotFound(err error, missing NotFoundError) error {
	if errors.Is(err, storage.ErrNotFound) {
		return missing
	}
	return err
}
