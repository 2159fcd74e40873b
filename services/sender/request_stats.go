package sender

import "time"

const (
	// An endpoint that responds within fastResponse is limited by our CPU, not by its own speed.
	fastResponse    = 10 * time.Millisecond
	fastResponseTTL = 10 * time.Second
	// An endpoint that takes slowResponse or more ties up slots and sockets.
	slowResponse = time.Second
	// A delay shorter than overdueMargin may be on our side, such as a garbage collection.
	overdueMargin = 100 * time.Millisecond
)

// requestStats measures how quickly an endpoint responds.
type requestStats struct {
	inFlight int
	// responseTime follows the quickest recent attempts, so that a wait for our own CPU does not make the endpoint look slow.
	// It is 0 before the first attempt.
	responseTime time.Duration
	// fastAt is when an attempt last took less than fastResponse. The first counts too, since it had to connect.
	fastAt time.Time
	// activeAt is when a request last ended, or when the first of those in flight began.
	activeAt time.Time
}

func (s *requestStats) started(now time.Time) {
	if s.inFlight++; s.inFlight == 1 {
		s.activeAt = now
	}
}

// ended records the end of a request. took is 0 if there was nothing to measure.
func (s *requestStats) ended(now time.Time, took time.Duration) {
	s.inFlight--
	if s.activeAt = now; took <= 0 {
		return
	}
	if took < fastResponse || s.responseTime == 0 {
		s.fastAt = now
	}
	if s.responseTime == 0 || took < s.responseTime {
		s.responseTime = took
	} else {
		s.responseTime += (took - s.responseTime) / 8
	}
}

// isFast reports whether the endpoint's requests mostly wait for CPU. A busy CPU slows every response, and
// more requests would only add connections. So a fast response counts for a while, unless the endpoint is now clearly slower.
func (s *requestStats) isFast(now time.Time) bool {
	return s.responseTime < fastResponse || s.responseTime < overdueMargin && now.Sub(s.fastAt) < fastResponseTTL
}

// overdue is how long the endpoint has gone without responding, or 0 if that is not unusually long.
func (s *requestStats) overdue(now time.Time) time.Duration {
	if waited := now.Sub(s.activeAt); s.inFlight > 0 && waited > overdueMargin+2*s.responseTime {
		return waited
	}
	return 0
}

// requestTime is how long the next request is likely to take.
func (s *requestStats) requestTime(now time.Time) time.Duration {
	return max(s.responseTime, s.overdue(now))
}

// rank is the priority of the endpoint's next request for slots.
func (s *requestStats) rank(now time.Time) rank {
	slow := s.responseTime >= slowResponse
	switch {
	case s.inFlight == 0 && !slow:
		return rankFirst
	case s.inFlight == 0, s.responseTime > 0 && !slow && s.overdue(now) == 0:
		return rankProven
	}
	return rankDoubtful
}
