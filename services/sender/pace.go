package sender

import "time"

const (
	// An endpoint that answers within nearAnswer is bound by our processor, not by its own pace.
	nearAnswer = 10 * time.Millisecond
	// One that takes slowAnswer holds its sockets for long.
	slowAnswer = time.Second
	// A silence shorter than briefSilence may be our own, such as a garbage collection.
	briefSilence = 100 * time.Millisecond
)

// pace is how quickly an endpoint answers.
type pace struct {
	inFlight int
	// answerTime follows the quickest recent attempts, so that a wait for our own
	// processor does not pass for a slow endpoint. It is 0 before the first.
	answerTime time.Duration
	// heardAt is when a request last ended, or the first of those under way began.
	heardAt time.Time
}

func (p *pace) started(now time.Time) {
	if p.inFlight++; p.inFlight == 1 {
		p.heardAt = now
	}
}

// ended takes 0 if there was no attempt.
func (p *pace) ended(now time.Time, took time.Duration) {
	p.inFlight--
	if p.heardAt = now; took <= 0 {
		return
	}
	if p.answerTime == 0 || took < p.answerTime {
		p.answerTime = took
	} else {
		p.answerTime += (took - p.answerTime) / 8
	}
}

// silence is how long the endpoint has owed an answer, if that is unusually long.
func (p *pace) silence(now time.Time) time.Duration {
	if silent := now.Sub(p.heardAt); p.inFlight > 0 && silent > briefSilence+2*p.answerTime {
		return silent
	}
	return 0
}

// requestTime is how long the next request is likely to take.
func (p *pace) requestTime(now time.Time) time.Duration { return max(p.answerTime, p.silence(now)) }

// rank says how much the endpoint's next request deserves one of the sender's slots.
func (p *pace) rank(now time.Time) rank {
	slow := p.answerTime >= slowAnswer
	switch {
	case p.inFlight == 0 && !slow:
		return rankFirst
	case p.inFlight == 0, p.answerTime > 0 && !slow && p.silence(now) == 0:
		return rankProven
	}
	return rankDoubtful
}
