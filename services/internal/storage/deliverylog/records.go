package deliverylog

import (
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// Delivery is a delivery as the log knows it.
type Delivery struct {
	// State holds the last attempt, if one was made. A request's whole body is set only in the result of Get.
	State    *hookferryv1.DeliveryState
	EventRef string
	// Event has its data, and Attempts is filled, only in the result of Get. It always has its search keys.
	Event    *hookferryv1.Event
	Attempts []*hookferryv1.Attempt
	// PayloadRemoved is true if the payload was removed or has expired, so the delivery cannot be replayed.
	PayloadRemoved bool
}

// CreatedAt is when the event, the replay or the test came in.
func (d *Delivery) CreatedAt() time.Time {
	at, _ := ids.Delivery.Time(d.State.GetId())
	return at
}

// SentByHand reports whether a person made the delivery, for an endpoint to which fan-out had given none.
func (d *Delivery) SentByHand() bool { return delivery.IsByHand(d.State) }

// Original is the id of the earlier delivery that d replays, or empty.
func (d *Delivery) Original() string {
	if d.SentByHand() {
		return ""
	}
	return d.State.GetReplayOf()
}

// NextAttempt rebuilds the Kafka record that the delivery's next attempt would have.
func (d *Delivery) NextAttempt() *hookferryv1.Delivery {
	return delivery.NextAttempt(d.State, d.EventRef, d.Event)
}

// Event is an event without its data. Publishing the same id twice makes two events.
type Event struct {
	Ref, ID, Tenant, Type string
	OccurredAt            time.Time
	SearchKeys            []string
	PayloadVersion        string
	PayloadRemoved        bool
	DeliveryCount         int64
	// Deliveries is newest first, and may be fewer than DeliveryCount.
	Deliveries []*Delivery
}
