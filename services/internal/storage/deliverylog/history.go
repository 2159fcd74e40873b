package deliverylog

import (
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// Publication is one arrival of an event for one tenant.
type Publication struct {
	Ref   string
	Event *hookferryv1.Event
	// PayloadRemoved is true if the payload was removed or has expired.
	PayloadRemoved bool
}

// ReceivedAt is the time of the event's Kafka record.
func (p Publication) ReceivedAt() time.Time {
	at, _ := ids.Ref.Time(p.Ref)
	return at
}

// History is an event with its data, and its deliveries as lists show them, newest first.
type History struct {
	Publication
	Deliveries []*Delivery
}
