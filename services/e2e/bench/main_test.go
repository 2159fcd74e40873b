//go:build linux

package bench

import (
	"flag"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

var (
	scale       = flag.Float64("scale", 1, "multiplies all counts and durations; 0.02 makes a smoke run")
	long        = flag.Bool("long", false, "add the rows with a million deliveries or 100,000 endpoints")
	payloadFile = flag.String("payloads", "", "JSON Lines `file` of events, for BenchmarkPayloadFile")
	profileDir  = flag.String("profiles", "", "`folder` for a CPU and a heap profile of each scenario and process")
	extraFlags  = flag.String("flags", "", "further flags for every Hookferry process, separated by spaces")
)

func TestMain(m *testing.M) {
	flag.Parse()
	switch {
	case os.Getenv(bareURLVariable) != "":
		if err := runBareClient(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	case flag.Lookup("test.bench").Value.String() == "":
		m.Run() // The tests need no binary.
	default:
		rig.Main(m)
		results.print(os.Stdout)
	}
}

func scaled(count int) int { return max(int(float64(count)**scale), 1) }

// scaledTime keeps two seconds, so that a smoke run has something to measure.
func scaledTime(d time.Duration) time.Duration {
	return max(time.Duration(float64(d)**scale).Round(time.Second), 2*time.Second)
}

func needLong(b *testing.B) {
	b.Helper()
	if !*long {
		results.note("%s was left out: it needs -long.", b.Name())
		b.SkipNow()
	}
}
