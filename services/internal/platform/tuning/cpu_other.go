//go:build !unix

package tuning

import "time"

func cpuTime() time.Duration { return 0 }
