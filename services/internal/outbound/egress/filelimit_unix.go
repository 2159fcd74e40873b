//go:build unix

package egress

import (
	"math"
	"syscall"
)

// openFileLimit is the soft limit, which Go has raised to the hard one at the start.
func openFileLimit() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return math.MaxInt32
	}
	return int(min(limit.Cur, math.MaxInt32))
}
