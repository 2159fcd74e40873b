package delivery

import (
	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

// Replay is a new delivery of an event.
type Replay struct {
	Delivery *hookferryv1.Delivery
	// Entry logs the replay and links the original delivery to it. It includes the payload, because the
	// event's first entry may have expired from the log topic. Write it after Kafka acknowledges Delivery.
	Entry *hookferryv1.LogEntry
}

// NewReplay makes the replay with the given id.
func NewReplay(id string, original *hookferryv1.DeliveryState, eventRef string, event *hookferryv1.Event) Replay {
	d := &hookferryv1.Delivery{
		Id: id, EndpointId: original.GetEndpointId(), EventRef: eventRef, Event: event, Attempt: 1, ReplayOf: original.GetId(),
	}
	linked := proto.CloneOf(original)
	linked.ReplayedBy, linked.Attempt = id, nil
	return Replay{d, &hookferryv1.LogEntry{EventRef: eventRef, Event: event, Deliveries: []*hookferryv1.DeliveryState{linked, Queued(d)}}}
}
