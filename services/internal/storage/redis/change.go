package redis

import (
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

// Attempt names one attempt of one delivery.
type Attempt struct {
	DeliveryID string
	Number     int32
}

// Failure is a failed attempt and the rules to judge it by.
type Failure struct {
	Attempt
	At        time.Time
	Threshold profile.Threshold
	// Disables is set for a status in the profile's disable_on.
	Disables  bool
	HeldUntil time.Time
	Counting  Counting
	// GraceSince is set if the endpoint's failures have begun a grace period.
	GraceSince time.Time
}

// Counting says what a failure does to its endpoint's count.
type Counting int

// apply.lua knows these by their numbers.
const (
	// Counts is the plain rule.
	Counts Counting = iota
	// CountsBelowThreshold adds to the count, unless that would disable the endpoint.
	CountsBelowThreshold
	// DoesNotCount leaves the count as it is.
	DoesNotCount
)

type changeKind string

const (
	delivered  changeKind = "delivered"
	failed     changeKind = "failed"
	switched   changeKind = "switched"
	graceMoved changeKind = "grace_moved"
)

// Change is one update to one endpoint's health.
type Change struct {
	kind       changeKind
	endpointID string
	epoch      int64
	disable    endpoint.DisabledReason
	failure    Failure
}

// Delivered sets the count to 0. epoch is the one in which the attempt began.
func Delivered(endpointID string, epoch int64) Change {
	return Change{kind: delivered, endpointID: endpointID, epoch: epoch}
}

// Failed counts an attempt, once however often it is given, and may disable the endpoint.
func Failed(endpointID string, epoch int64, failure Failure) Change {
	change := Change{kind: failed, endpointID: endpointID, epoch: epoch, failure: failure}
	if failure.Disables {
		change.disable = endpoint.DisablingStatus
	}
	return change
}

// GraceMoved gives a grace period a later start, and counts nothing.
func GraceMoved(endpointID string, epoch int64, since time.Time) Change {
	return Change{kind: graceMoved, endpointID: endpointID, epoch: epoch, failure: Failure{GraceSince: since}}
}

// Switched tells Redis of a switch that is stored in SQL.
func Switched(endpointID string, to endpoint.Switch) Change {
	return Change{kind: switched, endpointID: endpointID, epoch: to.Epoch, disable: to.DisabledReason, failure: Failure{At: to.DisabledAt}}
}

// appendArguments adds the ten values that apply.lua takes for a change.
func (c Change) appendArguments(arguments []any) []any {
	return append(arguments, c.endpointID, string(c.kind), string(c.disable), c.epoch, toMillis(c.failure.At),
		toMillis(c.failure.HeldUntil), c.failure.Threshold.Failures, c.failure.Threshold.Duration.Milliseconds(),
		int(c.failure.Counting), toMillis(c.failure.GraceSince))
}
