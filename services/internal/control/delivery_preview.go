package control

import (
	"cmp"
	"context"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/expr"
	"github.com/hookferry/hookferry/services/internal/domain/filter"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
	"github.com/hookferry/hookferry/services/internal/domain/transform"
	"github.com/hookferry/hookferry/services/internal/storage"
)

const (
	// A tenant has one preview at a time, and after each rests for previewRest times as long. So it gets about a tenth of a core.
	previewRest = 9
	// maxPreviewRest is below previewWait, so that a preview that a busy machine made slow does not cost the next its turn.
	maxPreviewRest = 3 * time.Second
	// previewWait is how long a preview waits for its turn.
	previewWait = 5 * time.Second
)

// ErrTooManyPreviews says that the tenant's earlier previews have used its share of the processor.
const ErrTooManyPreviews = UnavailableError("too many previews at once; try again in a moment")

// PreviewRequest is settings that need not be saved, and an event to try them on.
type PreviewRequest struct {
	// An empty PayloadVersion means the newest.
	Transform, Filter, PayloadVersion string
	// The event is that of one of the tenant's deliveries, or the catalogue's example of a type, or else the plain test event.
	DeliveryID, EventType string
}

// Preview is what an endpoint would get.
type Preview struct {
	// Event is what the filter and the transform see. If its conversion failed, it is the event as published.
	Event *hookferryv1.Event
	// Body is nil without a transform, or if there is an Error. The filter does not affect it.
	Body []byte
	// Error is why the conversion or the transform failed.
	Error string
	// ConversionFailed says which of the two it was.
	ConversionFailed bool
	// Matches is true if the filter lets the event through, or there is none.
	Matches     bool
	FilterError string
}

// Preview tries settings on an event, and sends nothing. A mistake in an expression is part of the result, not an error.
func (ds *Deliveries) Preview(ctx context.Context, tenant string, r PreviewRequest) (preview Preview, err error) {
	if err := checkTenant(tenant); err != nil {
		return preview, err
	}
	if r.PayloadVersion, err = ds.eventTypes.versionOrNewest("payload_version", r.PayloadVersion); err != nil {
		return preview, err
	}
	event, err := ds.eventToPreview(ctx, tenant, r)
	if err != nil {
		return preview, err
	}
	err = ds.pace(ctx, tenant, func() {
		if converted, err := payload.Convert(ds.eventTypes.Versions, &endpoint.Endpoint{PayloadVersion: r.PayloadVersion}, event); err != nil {
			preview = Preview{Event: event, Error: err.Error(), ConversionFailed: true}
		} else {
			preview = expressions{cleanExpression(r.Filter), cleanExpression(r.Transform)}.try(converted.Event)
		}
	})
	return preview, err
}

func (ds *Deliveries) eventToPreview(ctx context.Context, tenant string, r PreviewRequest) (*hookferryv1.Event, error) {
	if r.DeliveryID == "" {
		return ds.sample(tenant, r.EventType, r.PayloadVersion)
	}
	if r.EventType != "" {
		return nil, invalidf("event_type", "cannot be given together with delivery_id")
	}
	d, err := ds.Get(ctx, tenant, r.DeliveryID)
	switch {
	case err != nil:
		return nil, err
	case d.PayloadRemoved:
		return nil, ErrPayloadRemoved
	// Its conversions would show shapes that the tenant may no longer see.
	case !ds.eventTypes.Catalog.Allows(tenant, d.Event.GetType()):
		return nil, invalidf("delivery_id", "its event's type is not available to this tenant any more")
	}
	return d.Event, nil
}

// pace runs work, which evaluates a tenant's expressions, within that tenant's share of the processor.
func (ds *Deliveries) pace(ctx context.Context, tenant string, work func()) error {
	waiting, cancel := context.WithTimeout(ctx, previewWait)
	defer cancel()
	release, err := ds.previews.Acquire(waiting, storage.Caller{Tenant: tenant}, 1)
	if err != nil {
		return cmp.Or(ctx.Err(), error(ErrTooManyPreviews))
	}
	began := time.Now()
	defer func() { time.AfterFunc(min(previewRest*time.Since(began), maxPreviewRest), release) }()
	work()
	return nil
}

// expressions are an endpoint's. Either may be empty.
type expressions struct{ filter, transform string }

func (x expressions) try(e *hookferryv1.Event) Preview {
	preview, input := Preview{Event: e, Matches: true}, expr.NewEvent(e)
	var filterErr, transformErr error
	if x.filter != "" {
		preview.Matches, filterErr = filter.Matches(x.filter, input)
	}
	if x.transform != "" {
		preview.Body, transformErr = transform.Apply(x.transform, input)
	}
	preview.FilterError, preview.Error = textOf(filterErr), textOf(transformErr)
	return preview
}

func textOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
