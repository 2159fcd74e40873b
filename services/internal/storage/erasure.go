package storage

import (
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// Erasure is the latest erasure of one tenant.
type Erasure struct {
	Tenant string
	At     time.Time
}

// FirstKeptRef is the lowest event ref that is not erased. The tenant's name may be used again from there on.
func (e Erasure) FirstKeptRef() string { return ids.Ref.Floor(e.At.Add(time.Millisecond)) }
