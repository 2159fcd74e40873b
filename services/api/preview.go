package api

import (
	"cmp"
	"context"
	"net/http"

	"github.com/hookferry/hookferry/services/internal/control"
)

// PreviewRequest is settings that need not be saved, and an event to try them on.
type PreviewRequest struct {
	EndpointID     string  `json:"endpoint_id,omitempty" doc:"An endpoint, whose own settings stand in for the next three if they are absent."`
	PayloadVersion string  `json:"payload_version,omitempty" doc:"Without an endpoint, the newest if absent."`
	Filter         *string `json:"filter,omitempty" doc:"Empty is none."`
	Transform      *string `json:"transform,omitempty" doc:"Empty is none."`
	EventType      string  `json:"event_type,omitempty" doc:"A type of the catalogue, whose example is used. hookferry.test if absent."`
	DeliveryID     string  `json:"delivery_id,omitempty" doc:"In place of event_type: one of the tenant's deliveries, whose event is used."`
}

// Preview is what an endpoint would get.
type Preview struct {
	EventType      string  `json:"event_type"`
	PayloadVersion *string `json:"payload_version" doc:"The version that data is in."`
	Data           string  `json:"data" doc:"What the filter and the transform see, as a string so that no reader rounds a number."`
	Matches        bool    `json:"matches" doc:"The filter lets the event through, or there is none."`
	FilterError    *string `json:"filter_error"`
	Body           *string `json:"body" doc:"The transform's result, whatever the filter says. Null without a transform, or with an error."`
	Error          *string `json:"error" doc:"Why the conversion or the transform failed."`
}

type previewInput struct {
	InTenant
	Body PreviewRequest
}

func (s *server) routePreview() {
	route(s, operation("Endpoints", "previewPayload", "POST "+tenantPath+"/preview", http.StatusOK,
		"Try a version, a filter and a transform on an event, and send nothing"), s.preview)
}

func (s *server) preview(ctx context.Context, in *previewInput) (Preview, error) {
	var savedVersion, savedFilter, savedTransform string
	if in.Body.EndpointID != "" {
		e, err := s.Control.Endpoints.Get(ctx, in.Tenant, in.Body.EndpointID)
		if err != nil {
			return Preview{}, err
		}
		savedVersion, savedFilter, savedTransform = e.PayloadVersion, e.Filter, e.Transform
	}
	p, err := s.Control.Deliveries.Preview(ctx, in.Tenant, control.PreviewRequest{
		PayloadVersion: cmp.Or(in.Body.PayloadVersion, savedVersion), Filter: *cmp.Or(in.Body.Filter, &savedFilter),
		Transform: *cmp.Or(in.Body.Transform, &savedTransform), EventType: in.Body.EventType, DeliveryID: in.Body.DeliveryID,
	})
	return Preview{
		EventType: p.Event.GetType(), PayloadVersion: orNull(p.Event.GetPayloadVersion()), Data: string(p.Event.GetData()),
		Matches: p.Matches, FilterError: orNull(p.FilterError), Body: orNull(string(p.Body)), Error: orNull(p.Error),
	}, err
}
