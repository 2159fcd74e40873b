package tuning

import (
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/platform/background"
)

const (
	// sampleInterval is the longest that a burst has only one core.
	sampleInterval = 250 * time.Millisecond
	// A process is busy above the first share of a core, and quiet once it has been below the second for quietSamples.
	busyShare, quietShare = 0.3, 0.15
	quietSamples          = 8
)

// followLoad keeps a quiet process on one thread. Otherwise each goroutine that hands work to another wakes a second thread,
// which finds nothing to do.
func followLoad(ctx context.Context) {
	var current load
	before, sampledAt := cpuTime(), time.Now()
	background.Every(ctx, sampleInterval, func(context.Context) {
		used, now, wasQuiet := cpuTime(), time.Now(), current.isQuiet()
		current.add((used - before).Seconds() / now.Sub(sampledAt).Seconds())
		before, sampledAt = used, now
		if current.isQuiet() != wasQuiet {
			setQuiet(current.isQuiet())
		}
	})
	setQuiet(false)
}

// threads is what GOMAXPROCS follows from.
var threads struct {
	sync.Mutex
	// tuned is set by Run. Other processes, such as tests, keep the threads that they were given.
	tuned bool
	quiet bool
	extra int
}

func tuneThreads() {
	threads.Lock()
	defer threads.Unlock()
	threads.tuned = true
}

func setQuiet(quiet bool) { changeThreads(func() { threads.quiet = quiet }) }

// AddThreads makes room for work that keeps a thread busy for long. A negative count gives the room back.
func AddThreads(count int) { changeThreads(func() { threads.extra += count }) }

func changeThreads(change func()) {
	threads.Lock()
	defer threads.Unlock()
	change()
	switch {
	case !threads.tuned:
	case threads.quiet:
		runtime.GOMAXPROCS(1 + threads.extra)
	default:
		runtime.GOMAXPROCS(Cores + threads.extra)
	}
}

// load counts the quiet samples in a row.
type load int

func (l load) isQuiet() bool { return l >= quietSamples }

// add takes the share of a core that the process used in the latest sample. A share of 0 means that it cannot be measured.
func (l *load) add(share float64) {
	switch {
	case share == 0, share > busyShare, share > quietShare && !l.isQuiet():
		*l = 0
	case !l.isQuiet():
		*l++
	}
}
