//go:build !unix

package egress

import "math"

// openFileLimit reports no limit, for systems such as Windows.
func openFileLimit() int { return math.MaxInt32 }
