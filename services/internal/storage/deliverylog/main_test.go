// These tests are the contract of deliverylog.Log. They use only that interface, and storetest.OnEveryEngine runs each
// of them on every engine. Tests of one engine's internals, such as PostgreSQL's partitions, are in package store.
package deliverylog_test

import (
	"flag"
	"testing"
)

// TestMain makes the property tests repeatable. Pass -rapid.seed=0 for new inputs.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}
