package control

import (
	"errors"
	"fmt"

	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/storage"
)

// FieldError names the input that is wrong, and the cause.
type FieldError = event.FieldError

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

// orNotFound replaces storage.ErrNotFound with an error that names the missing thing.
func orNotFound(err error, missing NotFoundError) error {
	if errors.Is(err, storage.ErrNotFound) {
		return missing
	}
	return err
}
