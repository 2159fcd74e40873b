// Package storage has what every store shares: paging, ErrNotFound, and the workloads that keep slow queries away from deliveries.
package storage

import "errors"

// ErrNotFound means that no such row exists for the tenant.
var ErrNotFound = errors.New("not found")
