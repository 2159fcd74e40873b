// Package storage has what every store shares: paging, ErrNotFound, the stored form of times, and the workloads that keep slow queries
// away from deliveries.
package storage

import (
	"errors"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// ErrNotFound means that no such row exists for the tenant.
var ErrNotFound = errors.New("not found")

// Erasure records when a tenant's data was last erased.
type Erasure struct {
	Tenant string
	At     time.Time
}

// FirstKeptRef is the lowest event ref that the erasure does not cover. Later events may reuse the tenant's name.
func (e Erasure) FirstKeptRef() string { return ids.Ref.Floor(e.At.Add(time.Millisecond)) }

// ToMillis converts a time to Unix milliseconds for storage. The zero time becomes 0.
func ToMillis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// FromMillis undoes ToMillis.
func FromMillis(millis int64) time.Time {
	if millis == 0 {
		return time.Time{}
	}
	return time.UnixMilli(millis).UTC()
}
