//go:build !unix

package egress

import "math"

// openFileLimit stands for no limit, as on Windows.
func openFileLimit() int { return math.MaxInt32 }
