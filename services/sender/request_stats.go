package sender

import "time"

const (
	// An endpoint that answers within nearAnswer is bound by our processor, not by its own pace.
	fastResponse = 10 * time.Millisecond
	// One that takes slowAnswer holds its sockets for long.
	slowResponse = time.Second
	// A silence shorter than briefSilence may be our own, such as a garbage collection.
	overdueMargin = 100 * time.Millisecond
)

// requestStats is how quickly an endpoint answers.
type requestStats struct {
	inFlight int
	// responseTime follows the quickest recent attempts, so that a wait for our own
	// processor does not pass for a slow endpoint. It is 0 before the first.
	responseTime time.Duration
	// activeAt is when a request last ended, or the first of those under way began.
	activeAt time.Time
}

func (s *requestStats) started(now time.Time) {
	if s.inFlight++; s.inFlight == 1 {
		s.activeAt = now
	}
}

// ended takes 0 if there was no attempt.
func (s *requestStats) ended(now time.Time, took time.Duration) {
	s.inFlight--
	if s.activeAt = now; took <= 0 {
		return
	}
	if s.responseTime == 0 || took < s.responseTime {
		s.responseTime = took
	} else {
		s.responseTime += (took - s.responseTime) / 8
	}
}

// overdue is how long the endpoint has owed an answer, if that is unusually long.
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

// rank says how much the endpoint's next request deserves one of the sender's slots.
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
