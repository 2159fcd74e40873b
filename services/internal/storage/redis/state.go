// Package redis keeps each endpoint's failure count and disabled flag in Redis,
// and the claims that keep a repeated record from forking a retry chain. All of
// it can be lost: the flag is in SQL too, and counts start again from 0.
package redis

import (
	"fmt"
	"strconv"
	"strings"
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

// takeGrace reads the field that apply.lua keeps beside an entry. One that names other
// failures is left over: a release that knows no grace period has reset the count.
func (s *State) takeGrace(field string) {
	if field == "" {
		return
	}
	var failingSince, graceSince int64
	if _, err := fmt.Sscan(field, &failingSince, &graceSince); err == nil && s.Failures > 0 && failingSince == toMillis(s.FailingSince) {
		s.GraceSince = fromMillis(graceSince)
	}
}

// parseState reads an entry as apply.lua writes it. No entry is a healthy endpoint.
func parseState(entry string) (State, error) {
	if entry == "" {
		return State{}, nil
	}
	var numbers [5]int64
	rest := entry
	for i := range numbers {
		var field string
		var err error
		field, rest, _ = strings.Cut(rest, " ")
		if numbers[i], err = strconv.ParseInt(field, 10, 64); err != nil {
			return State{}, fmt.Errorf("unreadable health entry %q", entry)
		}
	}
	return State{
		Switch:       endpoint.Switch{Epoch: numbers[0], DisabledAt: fromMillis(numbers[4]), DisabledReason: endpoint.DisabledReason(rest)},
		Failures:     int(numbers[1]),
		FailingSince: fromMillis(numbers[2]),
		HeldUntil:    fromMillis(numbers[3]),
	}, nil
}

func fromMillis(millis int64) time.Time {
	if millis == 0 {
		return time.Time{}
	}
	return time.UnixMilli(millis).UTC()
}

func toMillis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}
