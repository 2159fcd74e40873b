// Package routing decides whether an event passes an endpoint's filter, and explains why an endpoint did not get an event.
package routing

import (
	"errors"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/expr"
	"github.com/hookferry/hookferry/services/internal/domain/filter"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
	"github.com/hookferry/hookferry/services/internal/domain/version"
)

// failedConversionSteps is charged for each delivery that logs a conversion's error, so that no log entry gets too many.
const failedConversionSteps = 2000

// Filters runs endpoints' filters on one event. A filter sees the data in its endpoint's payload version, so the event is
// converted and decoded once for each version that is asked for.
type Filters struct {
	event     *hookferryv1.Event
	versions  *version.List
	byVersion map[string]filterInput
	steps     int
}

type filterInput struct {
	event *expr.Event
	err   error
}

// NewFilters runs nothing yet.
func NewFilters(event *hookferryv1.Event, versions *version.List) Filters {
	return Filters{event: event, versions: versions}
}

// Steps is the work done so far, as expr counts it.
func (f *Filters) Steps() int { return f.steps }

// Admit reports whether a subscriber gets a delivery. It does after an error too, so that the log shows the error, which is a
// payload.ConversionError or the filter's own.
func (f *Filters) Admit(e *endpoint.Endpoint) (bool, error) {
	if e.Filter == "" {
		return true, nil
	}
	in := f.inputFor(e)
	if in.err != nil {
		f.steps += failedConversionSteps
		return true, in.err
	}
	before := in.event.Steps()
	wanted, err := filter.Matches(e.Filter, in.event)
	f.steps += in.event.Steps() - before
	return wanted || err != nil, err
}

func (f *Filters) inputFor(e *endpoint.Endpoint) filterInput {
	if in, known := f.byVersion[e.PayloadVersion]; known {
		return in
	}
	converted, err := payload.Convert(f.versions, e, f.event)
	if errors.Is(err, version.ErrUnknown) {
		// The config file is being rolled out, and the endpoint is on a newer version than any here. Nothing is converted up.
		converted.Event, err = f.event, nil
	}
	if f.steps += converted.Steps; f.byVersion == nil {
		f.byVersion = map[string]filterInput{}
	}
	f.byVersion[e.PayloadVersion] = filterInput{expr.NewEvent(converted.Event), err}
	return f.byVersion[e.PayloadVersion]
}
