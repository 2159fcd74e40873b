package sender

import "time"

const (
	// laneIdleTimeout is how long an idle endpoint's lane and decrypted secret stay in memory.
	laneIdleTimeout = time.Minute
	// With more than manyLanes, as in a broadcast, healthy endpoints' stay only for shortIdleTimeout.
	manyLanes        = 20_000
	shortIdleTimeout = 2 * time.Second
)

// forget closes the lanes that have been idle since before idleSince, or whose partitions were revoked. It returns the
// endpoints that still have a lane.
func (s *scheduler) forget(idleSince time.Time) (inUse map[string]bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	inUse = make(map[string]bool, len(s.lanes))
	for _, l := range s.lanes {
		if l.owner.Leaving() || l.idleSince(idleSince) {
			s.close(l)
		} else {
			inUse[l.endpointID] = true
		}
	}
	return inUse
}

// evictIdle closes idle lanes until at most limit are left, and returns their endpoints. It keeps those that a new lane could not
// replace, because they know of failures or of a rate limit's wait.
func (s *scheduler) evictIdle(limit int, now time.Time) (endpointIDs []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, l := range s.lanes {
		if len(s.lanes) <= limit {
			break
		}
		g := &l.gate
		isHealthy := g.grace.state == counting && g.grace.streak == 0 && g.grace.failures == 0 && !g.backoff.active()
		if isHealthy && !now.Before(g.nextStart) && l.idleSince(now.Add(-shortIdleTimeout)) {
			s.close(l)
			endpointIDs = append(endpointIDs, l.endpointID)
		}
	}
	return endpointIDs
}
