package delivery

import "github.com/hookferry/hookferry/pkg/hookferryv1"

// A delivery by hand goes to an endpoint to which fan-out gave none. It names itself as its original. So whatever sets replays apart
// from fan-out's deliveries, such as the order of a key, sets it apart too, also in an earlier release.

// NewByHand makes the delivery by hand with the given id.
func NewByHand(id, endpointID, eventRef string, event *hookferryv1.Event) Replay {
	d := &hookferryv1.Delivery{Id: id, EndpointId: endpointID, EventRef: eventRef, Event: event, Attempt: 1, ReplayOf: id}
	return Replay{d, &hookferryv1.LogEntry{EventRef: eventRef, Event: event, Deliveries: []*hookferryv1.DeliveryState{Queued(d)}}}
}

// IsByHand reports whether NewByHand made the delivery.
func IsByHand(state *hookferryv1.DeliveryState) bool {
	return state.GetReplayOf() != "" && state.GetReplayOf() == state.GetId()
}
