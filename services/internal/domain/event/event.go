// Package event reads the events that upstream services publish, as JSON, protobuf
// or CloudEvents. An absent id or time stays unset, and size is not checked: both
// depend on where the event came from. Every error is a *FieldError.
package event

import (
	"bytes"

	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

// FieldError names the field that makes an event unusable, and the cause.
type FieldError = eventrule.FieldError

// ParseProto reads a hookferry.v1.Event.
func ParseProto(value []byte) (*hookferryv1.Event, error) {
	if len(value) == 0 {
		return nil, errEmpty()
	}
	e := &hookferryv1.Event{}
	// Unknown fields are dropped, or they would be copied into every delivery.
	if err := (proto.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(value, e); err != nil {
		if bytes.HasPrefix(value, []byte("{")) {
			return nil, &FieldError{Cause: "the event is marked as protobuf but looks like JSON; drop its content-type header"}
		}
		return nil, &FieldError{Cause: "not a protobuf hookferry.v1.Event: " + err.Error()}
	}
	e.SearchKeys = eventrule.WithoutBlankKeys(e.GetSearchKeys())
	if err := eventrule.Check(e); err != nil {
		return nil, err
	}
	if len(e.GetTenants()) > 0 {
		return e, eventrule.SetTenants(e, e.GetTenants())
	}
	return e, nil
}

// ShallowCopy shares e's data, which proto.Clone would copy.
func ShallowCopy(e *hookferryv1.Event) *hookferryv1.Event {
	return &hookferryv1.Event{
		Tenant: e.GetTenant(), Tenants: e.GetTenants(), Type: e.GetType(), Id: e.GetId(), OccurredAt: e.GetOccurredAt(), Data: e.GetData(),
		SearchKeys: e.GetSearchKeys(), PayloadVersion: e.GetPayloadVersion(), ForwardedHeaders: e.GetForwardedHeaders(), OrderingKey: e.GetOrderingKey(),
	}
}

func errEmpty() error {
	return &FieldError{Cause: "the event is empty; it needs tenant, type and data"}
}
