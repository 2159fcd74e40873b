package health

import (
	"cmp"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

const (
	// failingWithoutThreshold applies to a profile that never disables.
	failingWithoutThreshold = 10
	// longestGrace keeps a threshold of days from hiding an outage for as long.
	longestGrace = time.Hour
)

// Failing reports whether the endpoint is halfway to being disabled.
func (s State) Failing(threshold profile.Threshold, now time.Time) bool {
	half := profile.Threshold{Failures: cmp.Or((threshold.Failures+1)/2, failingWithoutThreshold), Duration: min(threshold.Duration/2, longestGrace)}
	return half.Met(s.Failures, now.Sub(s.FailingSince))
}
