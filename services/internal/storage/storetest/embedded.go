//go:build !integration

package storetest

import (
	"testing"

	"github.com/hookferry/hookferry/services/internal/storage/store"
)

// Dialects opens a store on each database that this build of the tests has.
var Dialects = map[string]func(testing.TB) *store.Store{"sqlite": SQLite}
