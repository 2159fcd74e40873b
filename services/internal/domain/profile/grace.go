package profile

import (
	"slices"
	"time"
)

// longestTrialGap bounds the wait between two trials of a long grace period.
const longestTrialGap = 5 * time.Minute

// trialTimes are when trials start, counted from the start of the grace period. Each is less than three times the previous one
// plus 5 s, which bounds how long a recovery goes unnoticed. The three failures that begin the period and these six make nine failures, so the trial at the
// end of the default two minutes is the tenth, which disables the endpoint.
var trialTimes = []time.Duration{0, 250 * time.Millisecond, 1500 * time.Millisecond, 6 * time.Second, 20 * time.Second, 55 * time.Second}

// NextTrial returns when the trial after elapsed starts. Both count from the start of the grace period.
func NextTrial(elapsed time.Duration) time.Duration {
	if next := slices.IndexFunc(trialTimes, func(at time.Duration) bool { return at > elapsed }); next >= 0 {
		return trialTimes[next]
	}
	return elapsed + min(elapsed*3/2, longestTrialGap)
}
