// Package tuning adapts Go's runtime to the load. It leaves alone what the operator has set with GOGC or GOMAXPROCS.
package tuning

import (
	"context"
	"os"
	"runtime"
)

// Cores is how many cores the process may use. runtime.GOMAXPROCS is 1 while it is quiet.
var Cores = runtime.GOMAXPROCS(0)

// Run tunes until ctx ends.
func Run(ctx context.Context) {
	if os.Getenv("GOGC") == "" {
		adjustCollector(struct{}{})
	}
	tuneThreads()
	if os.Getenv("GOMAXPROCS") == "" && Cores > 1 {
		followLoad(ctx)
	}
}
