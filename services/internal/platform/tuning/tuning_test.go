package tuning

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOneBusySampleBringsBackAllCores(t *testing.T) {
	quiet := slices.Repeat([]float64{0.05}, quietSamples)
	for name, c := range map[string]struct {
		shares  []float64
		isQuiet bool
	}{
		"at the start":           {nil, false},
		"not quiet for long":     {quiet[1:], false},
		"quiet":                  {quiet, true},
		"a burst":                {append(slices.Clone(quiet), 0.9), false},
		"after a burst":          {slices.Concat(quiet, []float64{0.9}, quiet[1:]), false},
		"a little more stays":    {append(slices.Clone(quiet), 0.2, 0.2), true},
		"a little less does not": {slices.Repeat([]float64{0.2}, 100), false},
		"not measured":           {make([]float64, 100), false},
	} {
		var l load
		for _, share := range c.shares {
			l.add(share)
		}
		assert.Equal(t, c.isQuiet, l.isQuiet(), name)
	}
}

func TestAProcessThatIsNotTunedKeepsItsThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	AddThreads(1)
	during := runtime.GOMAXPROCS(0)
	AddThreads(-1)
	assert.Equal(t, []int{1, 1}, []int{during, runtime.GOMAXPROCS(0)})
}

func TestExtraThreadsComeOnTopOfTheLoads(t *testing.T) {
	tuneThreads()
	defer changeThreads(func() { threads.tuned = false })
	var counts []int
	for _, step := range []func(){func() { setQuiet(true) }, func() { AddThreads(2) }, func() { setQuiet(false) }, func() { AddThreads(-2) }} {
		step()
		counts = append(counts, runtime.GOMAXPROCS(0))
	}
	assert.Equal(t, []int{1, 3, Cores + 2, Cores}, counts)
}

func TestHeadroomFollowsTheHeap(t *testing.T) {
	assert.Equal(t, []int{800, 100, 112, 150, 40, 75}, []int{
		percentFor(0, 0), percentFor(32<<20, 1<<20), percentFor(32<<20, 6<<20), percentFor(32<<20, 32<<20),
		percentFor(1<<30, 1<<20), percentFor(1<<30, 768<<20),
	})

	defer debug.SetGCPercent(100)
	awaitPercent := func(wanted func(uint64) bool) {
		require.Eventually(t, func() bool {
			runtime.GC()
			percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
			metrics.Read(percent)
			return wanted(percent[0].Value.Uint64())
		}, time.Minute, 10*time.Millisecond)
	}
	adjustCollector(struct{}{})
	large := make([]byte, 200<<20)
	awaitPercent(func(percent uint64) bool { return percent == minPercent })
	runtime.KeepAlive(large)
	awaitPercent(func(percent uint64) bool { return percent > 200 })
}
