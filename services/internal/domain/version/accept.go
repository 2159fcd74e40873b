package version

import (
	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

// Accept returns a *eventrule.FieldError if a published event names a version that is not listed. Without versions it clears
// the field, because producers may have one of that name for their own use.
func (l *List) Accept(e *hookferryv1.Event) error {
	if l == nil {
		e.PayloadVersion = ""
	} else if _, err := l.position(e.GetPayloadVersion()); err != nil {
		return &eventrule.FieldError{Field: "payload_version", Cause: err.Error()}
	}
	return nil
}
