package api

import (
	"context"
	"net/http"

	"github.com/hookferry/hookferry/services/internal/control"
)

// ByRef names one publication of an event.
type ByRef struct {
	Ref string `path:"ref" doc:"The ref that findEvent gives."`
}

type storyInput struct {
	ByRef
	EndpointID string `query:"endpoint_id" doc:"Explain only this endpoint. Its filter is then run however many others have one."`
}

// EventSend is the body of sendEvent.
type EventSend struct {
	EndpointID   string `json:"endpoint_id" doc:"An endpoint of the event's tenant."`
	EvenIfHidden bool   `json:"even_if_hidden,omitempty" doc:"Confirms sending a type that is hidden from the tenant. That needs the scope admin."`
}

type sendEventInput struct {
	ByRef
	Body EventSend
}

// EventCopy is the body of copyEvent.
type EventCopy struct {
	Tenant string `json:"tenant" doc:"The tenant that should have had the event. It must have an endpoint."`
}

type copyEventInput struct {
	ByRef
	Body EventCopy
}

func (s *server) routeStories() {
	const tag, path = "Across tenants", "/v1/publications/{ref}"
	route(s, operation(tag, "getEventStory", "GET "+path, http.StatusOK, "Read what became of an event at each endpoint, and why"),
		func(ctx context.Context, in *storyInput) (EventStory, error) {
			story, err := s.Control.Stories.Get(ctx, in.Ref, in.EndpointID)
			if err != nil {
				return EventStory{}, err
			}
			return storyOf(story), nil
		})

	op := operation(tag, "sendEvent", "POST "+path+"/send", http.StatusAccepted, "Send an event to an endpoint that has no delivery of it")
	op.Description = "It is sent whatever the endpoint's subscription and filter say, and is retried like any delivery. A repeat gets 409, and sends nothing."
	route(s, op, func(ctx context.Context, in *sendEventInput) (Delivery, error) {
		sent, err := s.Control.Stories.Send(ctx, in.Ref, control.SendRequest(in.Body))
		if err != nil {
			return Delivery{}, err
		}
		return deliveryOf(sent), nil
	})

	op = operation(tag, "copyEvent", "POST "+path+"/copy", http.StatusAccepted, "Publish an event again for another tenant")
	op.Description = "The copy has the same id and data, and is that tenant's own event. A repeat gets 409, and publishes nothing."
	route(s, op, func(ctx context.Context, in *copyEventInput) (Published, error) {
		copied, err := s.Control.Stories.Copy(ctx, in.Ref, in.Body.Tenant)
		return Published{ID: copied.GetId()}, err
	})
}
