//go:build unix

package tuning

import (
	"syscall"
	"time"
)

func cpuTime() time.Duration {
	var used syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &used) // It fails only for a wrong argument.
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}
