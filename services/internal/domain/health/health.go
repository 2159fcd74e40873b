// Package health describes how an endpoint is doing: its failure count, and why its deliveries wait.
package health

import (
	"cmp"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

const (
	// failingWithoutThreshold is the number of failures that counts as failing under a profile that never disables.
	failingWithoutThreshold = 10
	// maxFailingDelay caps the wait before an endpoint counts as failing, since a threshold's duration may be days.
	maxFailingDelay = time.Hour
)

// State is an endpoint's health since it was last enabled.
type State struct {
	endpoint.DisabledState
	// Failures counts consecutive failed attempts, the first of them at FailingSince.
	Failures     int
	FailingSince time.Time
	// RetryAfterEnd is the end of the wait that the endpoint asked for with Retry-After.
	RetryAfterEnd time.Time
	// GraceSince is when these failures began a grace period, or zero. It stays once the period is over.
	GraceSince time.Time
}

// With merges in the disabled state from another store, and keeps the later one. A newer epoch resets everything else.
func (s State) With(other endpoint.DisabledState) State {
	if other.Epoch > s.Epoch {
		return State{DisabledState: other}
	}
	if other.Supersedes(s.DisabledState) {
		s.DisabledState = other
	}
	return s
}

// InGrace reports whether the endpoint is in its grace period, which lasts until the final attempt at its end can have timed out.
func (s State) InGrace(rules *profile.Profile, now time.Time) bool {
	return !s.Disabled() && rules.GracePeriod > 0 && !s.GraceSince.IsZero() && now.Before(s.GraceSince.Add(rules.GracePeriod+rules.Timeout))
}

// Failing reports whether the endpoint is halfway to being disabled.
func (s State) Failing(threshold profile.Threshold, now time.Time) bool {
	half := profile.Threshold{Failures: cmp.Or((threshold.Failures+1)/2, failingWithoutThreshold), Duration: min(threshold.Duration/2, maxFailingDelay)}
	return half.Met(s.Failures, now.Sub(s.FailingSince))
}

// WaitReason says why an endpoint's deliveries wait.
type WaitReason string

// The reasons, as the API shows them, in the order in which a sender checks them.
const (
	WaitPaused WaitReason = "paused"
	// WaitDisabled applies only to an ordered endpoint. The deliveries of any other are skipped.
	WaitDisabled WaitReason = "endpoint_disabled"
	// WaitPull means that no consumer of a pull endpoint has acknowledged them yet.
	WaitPull       WaitReason = "awaiting_pull"
	WaitRetryAfter WaitReason = "retry_after"
	// WaitOutage means that a fault in our network keeps requests from reaching the endpoint.
	WaitOutage WaitReason = "network_outage"
	// WaitInternal means that the sender cannot make requests for another reason, such as credentials that it cannot decrypt.
	WaitInternal WaitReason = "internal_error"
	// WaitSlots means that the endpoint could take more requests, but its sender has reached --max-in-flight.
	WaitSlots WaitReason = "short_of_slots"
	// WaitFailing means that the endpoint is in its grace period.
	WaitFailing WaitReason = "endpoint_failing"
	// WaitOrder means that they wait for earlier deliveries with their ordering keys, or for those deliveries' retries.
	WaitOrder     WaitReason = "ordering"
	WaitRateLimit WaitReason = "rate_limit"
	// WaitConcurrency means that deliveries arrive faster than the endpoint responds.
	WaitConcurrency WaitReason = "max_concurrency"
)

// IsOurs reports whether the cause is on our side, so that the partner can do nothing about it.
func (r WaitReason) IsOurs() bool { return r == WaitOutage || r == WaitInternal || r == WaitSlots }

// Capacity is what limits an endpoint's requests, apart from its rate limit.
type Capacity struct {
	Concurrency int
	// ResponseTime is the recent mean, or 0 if it is not known.
	ResponseTime time.Duration
	// Ready is how many of the waiting deliveries the order lets go now.
	Ready int64
}

// PerSecond is the most requests that the endpoint can take. It is infinite if the response time is not known.
func (p Capacity) PerSecond() float64 { return float64(p.Concurrency) / p.ResponseTime.Seconds() }

// WaitReason gives the first of the reasons that applies. fault is from redis.Store.Unreachable.
func (s State) WaitReason(e *endpoint.Endpoint, rules *profile.Profile, capacity Capacity, fault WaitReason) WaitReason {
	switch now := time.Now(); {
	case e.Paused():
		return WaitPaused
	case e.Ordered && s.Disabled():
		return WaitDisabled
	case e.Kind == endpoint.Pull:
		return WaitPull
	case now.Before(s.RetryAfterEnd):
		return WaitRetryAfter
	case fault != "":
		return fault
	case s.InGrace(rules, now):
		return WaitFailing
	case e.Ordered && capacity.Ready == 0:
		return WaitOrder
	case e.RateLimit > 0 && e.RateLimit <= capacity.PerSecond():
		return WaitRateLimit
	case e.Ordered && capacity.Ready < int64(capacity.Concurrency):
		return WaitOrder
	}
	return WaitConcurrency
}
