// Package health describes how an endpoint is doing: its failure count, and why its deliveries wait.
package health

import (
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

// State is an endpoint's health in one epoch.
type State struct {
	endpoint.Switch
	// Failures counts consecutive failed attempts, the first of them at FailingSince.
	Failures     int
	FailingSince time.Time
	// HeldUntil is what the endpoint asked for with Retry-After.
	HeldUntil time.Time
	// GraceSince is when these failures began a grace period, or zero. It stays once the period is over.
	GraceSince time.Time
}

// With takes in another copy of the switch. A newer epoch starts with a clean slate.
func (s State) With(other endpoint.Switch) State {
	if other.Epoch > s.Epoch {
		return State{Switch: other}
	}
	if other.Supersedes(s.Switch) {
		s.Switch = other
	}
	return s
}

// InGrace reports whether a sender holds the endpoint back, as it does until the trial at the period's end is over.
func (s State) InGrace(rules *profile.Profile, now time.Time) bool {
	return !s.Disabled() && rules.GracePeriod > 0 && !s.GraceSince.IsZero() && now.Before(s.GraceSince.Add(rules.GracePeriod+rules.Timeout))
}
