//go:build linux && !integration

package bench

import "testing"

// dev cannot keep its log in ClickHouse.

func clickHouseFlags(*testing.B) []string { return nil }

func (*testbed) clickHouseBytes() int64 { return 0 }
