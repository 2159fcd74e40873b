//go:build linux

package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// growthLimit is how much more a delivery may cost, or a sender hold, at ten times the size.
const growthLimit = 1.3

// compareTenfold runs a scenario at a size, then at ten times that, and compares the costs.
func compareTenfold(b *testing.B, what string, size int, scenario func(b *testing.B, size int) cost) {
	var small, large cost
	b.Run("1x", func(b *testing.B) { small = scenario(b, size) })
	b.Run("10x", func(b *testing.B) {
		needLong(b)
		large = scenario(b, 10*size)
	})
	if small.deliveries == 0 || large.deliveries == 0 {
		return
	}
	ratio := float64(large.each()) / float64(small.each())
	results.add(row{
		what:   fmt.Sprintf("CPU per delivery, from %d to %d %s", size, 10*size, what),
		figure: fmt.Sprintf("%s, then %s", small.cpu(), large.cpu()),
		ratio:  times(ratio), target: fmt.Sprintf("at most %g×", growthLimit), met: ratio <= growthLimit,
	})
}

// backlog measures a sender's memory, and the cost of a delivery, as the backlog grows.
func backlog(b *testing.B, what string, scenario func(s *testbed, size int) cost) {
	smaller := 0
	compareTenfold(b, what, scaled(100_000), func(b *testing.B, size int) cost {
		s := newTestbed(b, baseline{})
		s.warmUp(s.create(healthy(endpoints)), viaKafka)
		spent, rss := scenario(s, size), s.senderRSS()
		r := row{what: fmt.Sprintf("Memory of a sender, %d %s", size, what), figure: "peak " + mebibytes(rss), target: "under 300 MiB", met: rss < 300<<20}
		if smaller > 0 {
			ratio := float64(rss) / float64(smaller)
			r.ratio, r.met = times(ratio), r.met && ratio <= growthLimit
			r.target += fmt.Sprintf(", and at most %g× a tenth's", growthLimit)
		}
		if embedded {
			// The target is for a sender alone, which only the integration tag runs.
			r.what, r.target = fmt.Sprintf("Memory of `dev`, broker and database included, %d %s", size, what), ""
		}
		smaller = rss
		results.add(r)
		return spent
	})
}

// BenchmarkQueued has its backlog in Kafka, which takes events far faster than they are delivered.
func BenchmarkQueued(b *testing.B) {
	backlog(b, "queued", func(s *testbed, size int) cost { return s.flood(healthy(endpoints), viaKafka, size) })
}

func BenchmarkParked(b *testing.B) {
	backlog(b, "parked", func(s *testbed, size int) cost {
		// Few attempts time out, so that the cost is that of parking and not of retries.
		to := hangingGroup(10)
		to.profile = "patient"
		f := s.flow(s.create(to), size)
		return s.measure(f, func() {
			require.NoError(s.b, viaKafka(s, f, unlimitedRate))
			s.awaitConsumed(s.prefix.Events())
			s.awaitIdle(max(time.Duration(size)*200*time.Microsecond, 5*time.Second))
			s.receiver.heal()
			f.await(s.b)
		})
	})
}

// awaitIdle returns once the sender has parked all that it can. Consumer lag does not show
// that, because a hanging request holds back its partition's offset.
func (s *testbed) awaitIdle(timeout time.Duration) {
	for deadline := time.Now().Add(timeout); time.Now().Before(deadline); {
		before := s.usage()
		time.Sleep(3 * time.Second) // Longer than a lane waits before it parks.
		if s.usage().since(before).hookferry < 300*time.Millisecond {
			return
		}
	}
	results.note("%s: Hookferry was still busy when the endpoints healed, so less may have been parked.", s.b.Name())
}

func BenchmarkManyEndpoints(b *testing.B) {
	needLong(b)
	compareTenfold(b, "endpoints", scaled(10_000), func(b *testing.B, size int) cost {
		s := newTestbed(b, baseline{})
		to := s.create(healthy(size))
		// Both sizes get the same warm-up, which reaches every endpoint of the larger.
		s.fill(to, viaKafka, scaled(100_000))
		spent := s.flood(to, viaKafka, scaled(100_000))
		results.add(row{what: fmt.Sprintf("Memory, %d busy endpoints", size), figure: s.peaks()})
		return spent
	})
}

func BenchmarkLargeLog(b *testing.B) {
	needLong(b)
	compareTenfold(b, "deliveries in the log", scaled(100_000), func(b *testing.B, size int) cost {
		s := newTestbed(b, baseline{})
		to := s.create(healthy(endpoints))
		s.fill(to, viaKafka, size)
		return s.flood(to, viaKafka, scaled(100_000))
	})
}
