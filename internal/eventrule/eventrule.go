// Package eventrule says what a valid event is. The public producer and the
// services share it, so that neither accepts what the other refuses.
package eventrule

import (
	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

// FieldError says why an event cannot be used. Its text is short, valid UTF-8
// without NUL whatever the event held, so it can be stored and shown.
type FieldError struct {
	// Field is empty if the record as a whole is at fault.
	Field string
	Cause string
}

func (e *FieldError) Error() string {
	if e.Field == "" {
		return e.Cause
	}
	return e.Field + ": " + e.Cause
}

// Check returns a *FieldError for the first rule that e breaks. The id and the
// time may be absent.
func Check(e *hookferryv1.Event) error {
	if err := CheckNames(e); err != nil {
		return err
	}
	if at := e.GetOccurredAt(); at != nil && !at.IsValid() {
		return &FieldError{Field: "occurred_at", Cause: "must be a valid time in the years 0001 to 9999"}
	}
	if err := CheckSearchKeys(e.GetSearchKeys()); err != nil {
		return err
	}
	if err := CheckOrderingKey(e.GetOrderingKey()); err != nil {
		return err
	}
	return CheckData(e.GetData())
}
