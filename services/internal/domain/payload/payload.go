// Package payload makes what one endpoint gets of an event: the data in its payload version, and then its transform's result.
package payload

import (
	"errors"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/expr"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/domain/transform"
	"github.com/hookferry/hookferry/services/internal/domain/version"
)

// VersionHeader follows a profile's header prefix. Its value is the version that a request's data is in.
const VersionHeader = "-Event-Version"

// Payload is an event as one endpoint gets it. The zero value means the event as it is.
type Payload struct {
	// Event is in the endpoint's version, or in an older one.
	Event *hookferryv1.Event
	// Body is nil unless the endpoint has a transform.
	Body []byte
	// Steps is the work that it took, as expr counts it. It is set on an error too.
	Steps int
}

// ConversionError is the operator's fault. Any other error from Shape is the transform's.
type ConversionError struct{ error }

func (e ConversionError) Unwrap() error { return e.error }

// MayRunExpressions reports whether Shape may have more than trivial work to do.
func MayRunExpressions(e *endpoint.Endpoint, event *hookferryv1.Event) bool {
	return e.Transform != "" || event.GetPayloadVersion() != "" && event.GetPayloadVersion() != e.PayloadVersion
}

// Convert is the first half of Shape. Its result is what the endpoint's filter and transform see.
func Convert(versions *version.List, e *endpoint.Endpoint, event *hookferryv1.Event) (Payload, error) {
	switch name := event.GetPayloadVersion(); {
	case name == "" && versions != nil && event.GetTenant() != notice.Tenant:
		// It is from before there were versions.
		event = proto.CloneOf(event)
		event.PayloadVersion = versions.Oldest()
		return Payload{Event: event}, nil
	case name == "", name == e.PayloadVersion:
		return Payload{Event: event}, nil
	}
	converted, steps, err := versions.Convert(event, e.PayloadVersion)
	if err != nil {
		return Payload{Steps: steps}, ConversionError{err}
	}
	return Payload{Event: converted, Steps: steps}, nil
}

// Shape converts an event to the endpoint's version, and then applies its transform.
func Shape(versions *version.List, e *endpoint.Endpoint, event *hookferryv1.Event) (Payload, error) {
	p, err := Convert(versions, e, event)
	if err != nil || e.Transform == "" {
		return p, err
	}
	input := expr.NewEvent(p.Event)
	p.Body, err = transform.Apply(e.Transform, input)
	p.Steps += input.Steps()
	return p, err
}

// Reason is why a delivery ends after an error from Shape or Convert.
func Reason(err error) delivery.Reason {
	if _, ok := errors.AsType[ConversionError](err); ok {
		return delivery.ConversionError
	}
	return delivery.TransformError
}

// Failed is the state of a delivery after an error from Shape or Convert. It has used no attempt.
func Failed(d *hookferryv1.Delivery, err error) *hookferryv1.DeliveryState {
	state := delivery.EndWithoutAttempt(d, Reason(err)).State
	state.Error = strings.ToValidUTF8(err.Error(), "\uFFFD")
	return state
}

// VersionOf returns the version that a logged request's data was in, or "" if it named none.
func VersionOf(request *hookferryv1.AttemptRequest) string {
	if batch := request.GetBatch(); batch != nil {
		return batch.GetPayloadVersion()
	}
	for _, header := range request.GetHeaders() {
		if strings.HasSuffix(header.GetName(), VersionHeader) {
			return header.GetValue()
		}
	}
	return ""
}
