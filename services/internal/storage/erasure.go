package storage

import (
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// Erasure records when a tenant's data was last erased.
type Erasure struct {
	Tenant string
	At     time.Time
}

// FirstKeptRef is the lowest event ref that the erasure does not cover. Later events may reuse the tenant's name.
func (e Erasure) FirstKeptRef() string { return ids.Ref.Floor(e.At.Add(time.Millisecond)) }
