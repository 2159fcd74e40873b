package sender

import (
	"maps"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/health"
)

// starvedMemory keeps the report steady, since a lane that gets a slot now and then is not waiting at every look.
const starvedMemory = 2 * time.Second

// starvedEndpoints has when each endpoint was last seen to be short of slots. Only reportHolds uses it.
type starvedEndpoints struct{ seenAt map[string]time.Time }

// addTo gives those endpoints their reason, unless they have another, so that their backlog is not blamed on the partner.
func (e *starvedEndpoints) addTo(reasons map[string]health.WaitReason, lanes *scheduler) {
	now := time.Now()
	if len(e.seenAt) == 0 {
		e.seenAt = map[string]time.Time{}
	}
	for _, id := range lanes.starved(now) {
		e.seenAt[id] = now
	}
	maps.DeleteFunc(e.seenAt, func(_ string, at time.Time) bool { return now.Sub(at) > starvedMemory })
	for id := range e.seenAt {
		if reasons[id] == "" {
			reasons[id] = health.WaitSlots
		}
	}
}

// starved lists the endpoints that could start a request if a slot were free, and whose next delivery has waited for more than a burst.
func (s *scheduler) starved(now time.Time) (endpointIDs []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for r := rankFirst; r < ranks; r++ {
		if s.slots.hasRoom(r) {
			continue
		}
		for l := range s.ready.all(r) {
			if head := l.head(); head != nil && now.Sub(head.since) >= maxMemoryWait && l.check(now).state == open {
				endpointIDs = append(endpointIDs, l.endpointID)
			}
		}
	}
	return endpointIDs
}
