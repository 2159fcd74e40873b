// Package endpoint defines a tenant's endpoint and what it subscribes to.
package endpoint

import (
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

// Endpoint is an endpoint as it is stored.
type Endpoint struct {
	ID     string
	Tenant string
	// ExternalID is the operator's own name for it, unique within the tenant, or empty.
	ExternalID  string
	Description string
	EventTypes  Subscription
	// Filter is a CEL expression that an event must satisfy too, or empty.
	Filter string
	// PayloadVersion is the version that events are converted down to. Empty means the oldest.
	PayloadVersion string
	// Transform is a CEL expression whose result is the whole body, or empty.
	Transform string
	Kind      Kind
	// Ordered makes a delivery wait until the earlier ones with its ordering key have ended.
	Ordered bool
	// Partition is where an ordered endpoint's deliveries go in the deliveries topic. It is fixed, so that adding partitions does not
	// let new deliveries overtake.
	Partition int32
	// Pinned is set once Partition has been chosen. It stays set when Ordered is switched off.
	Pinned bool
	Batch  Batch
	// ContactEmail is notified when the endpoint fails. It may be empty.
	ContactEmail string
	Profile      string
	// MaxConcurrency is 0 if the operator's default applies.
	MaxConcurrency int
	// RateLimit is in requests a second, or 0 for none.
	RateLimit float64
	// PausedAt is zero unless the endpoint is paused.
	PausedAt time.Time
	// Credentials holds the destination and every secret.
	Credentials   credentials.Sealed
	DisabledState DisabledState
	UpdatedAt     time.Time
	// DeletedAt makes the row a tombstone, so that senders learn of the deletion.
	DeletedAt time.Time
	// Revision orders all changes to all endpoints.
	Revision int64
}

// Delete makes e a tombstone, which keeps nothing that its partner wrote.
func (e *Endpoint) Delete(now time.Time) {
	*e = Endpoint{ID: e.ID, Tenant: e.Tenant, DisabledState: e.DisabledState, DeletedAt: now}
}

// ProfileIn returns the delivery rules that apply to e. If its profile has been removed, that is the default one.
func (e *Endpoint) ProfileIn(profiles *profile.Set) *profile.Profile {
	return profiles.Resolve(e.Profile)
}

// Deleted reports whether e is a tombstone.
func (e *Endpoint) Deleted() bool { return !e.DeletedAt.IsZero() }

// Paused reports whether the endpoint is paused, which makes its deliveries wait.
func (e *Endpoint) Paused() bool { return !e.PausedAt.IsZero() }

// DisabledReason says why an endpoint was disabled.
type DisabledReason string

// The reasons, as the API shows them.
const (
	// TooManyFailures is the profile's disable_after.
	TooManyFailures DisabledReason = "too_many_failures"
	// DisablingStatus is the profile's disable_on.
	DisablingStatus DisabledReason = "disabling_status"
	// Manual is a call of Disable.
	Manual DisabledReason = "manual"
	// Suspended is set by the operator, and only the operator can undo it.
	Suspended DisabledReason = "suspended"
)

// IsAutomatic reports whether the endpoint was disabled automatically by its profile, rather than by a person.
func (r DisabledReason) IsAutomatic() bool { return r == TooManyFailures || r == DisablingStatus }

// DisabledState says whether an endpoint is enabled. Both SQL and Redis store it. Within an epoch an endpoint can
// only become disabled, and enabling it starts a new epoch, so it is always clear which of two values is later.
type DisabledState struct {
	Epoch int64
	// DisabledReason is empty while the endpoint is enabled.
	DisabledReason DisabledReason
	DisabledAt     time.Time
}

// Disabled reports whether the endpoint is disabled.
func (s DisabledState) Disabled() bool { return s.DisabledReason != "" }

// Supersedes reports whether s is a later state than other.
func (s DisabledState) Supersedes(other DisabledState) bool {
	// A manual disable can race with the failure that disables automatically. It must win, or self-healing would undo it.
	takesOver := s.DisabledReason == Manual && other.DisabledReason.IsAutomatic()
	return s.Epoch > other.Epoch || s.Epoch == other.Epoch && (s.Disabled() && !other.Disabled() || takesOver)
}

// Reenable starts a new epoch. Epochs follow the clock, so that a database
// restored from a backup does not reuse one that Redis has seen.
func (s DisabledState) Reenable(now time.Time) DisabledState {
	return DisabledState{Epoch: max(s.Epoch+1, now.UnixMilli())}
}
