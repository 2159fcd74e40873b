package health

import (
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

// WaitReason says why an endpoint's deliveries wait.
type WaitReason string

// The reasons, as the API shows them, in the order in which a sender checks them.
const (
	WaitPaused     WaitReason = "paused"
	WaitRetryAfter WaitReason = "retry_after"
	// WaitOutage means that a fault on our side keeps requests from reaching the endpoint.
	WaitOutage WaitReason = "network_outage"
	// WaitFailing means that the endpoint is in its grace period.
	WaitFailing   WaitReason = "endpoint_failing"
	WaitRateLimit WaitReason = "rate_limit"
	// WaitConcurrency means that deliveries arrive faster than the endpoint responds.
	WaitConcurrency WaitReason = "max_concurrency"
)

// WaitReason gives the first of the reasons that applies. unreachable is from redis.Store.Unreachable.
func (s State) WaitReason(e *endpoint.Endpoint, rules *profile.Profile, unreachable bool) WaitReason {
	switch now := time.Now(); {
	case e.Paused():
		return WaitPaused
	case now.Before(s.HeldUntil):
		return WaitRetryAfter
	case unreachable:
		return WaitOutage
	case s.InGrace(rules, now):
		return WaitFailing
	case e.RateLimit > 0:
		return WaitRateLimit
	}
	return WaitConcurrency
}
