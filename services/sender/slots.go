package sender

import "github.com/hookferry/hookferry/services/internal/platform/tuning"

// quickPerCore is how many requests to fast endpoints keep one core busy. More would only wait for the CPU, each on a
// connection of its own.
const quickPerCore = 64

// rank is a request's priority for slots. Each rank may fill a quarter less of the slots than the one before, so endpoints that
// hang cannot take all slots from those that respond.
type rank int

const (
	// rankFirst is the first request of an endpoint that is not known to be slow.
	rankFirst rank = iota
	// rankProven is a further request to an endpoint that responds promptly, or the first to a slow one.
	rankProven
	// rankDoubtful is a further request to an endpoint that is slow, overdue or new.
	rankDoubtful
	ranks
)

// slotLimiter bounds the requests of all lanes together.
type slotLimiter struct {
	size, used int
	// quick counts the requests in flight to fast endpoints that began in this tick and the last.
	quick      [2]int
	quickLimit int
	ticks      int
}

// slots are what one request has taken.
type slots struct {
	count int
	// quickTick is the tick in which the request was counted as quick, or 0.
	quickTick int
}

func newSlotLimiter(size int) slotLimiter {
	return slotLimiter{size: size, quickLimit: quickPerCore * tuning.Cores, ticks: 1}
}

func (s *slotLimiter) hasRoom(r rank) bool { return s.used*4 < s.size*(4-int(r)) }

// cpuBusy reports whether a further request would only wait for the CPU.
func (s *slotLimiter) cpuBusy() bool { return s.quick[0]+s.quick[1] >= s.quickLimit }

// acquire takes count slots. quick says that the request is likely to end within a tick.
func (s *slotLimiter) acquire(count int, quick bool) slots {
	s.used += count
	if !quick {
		return slots{count: count}
	}
	s.quick[s.ticks%2]++
	return slots{count, s.ticks}
}

func (s *slotLimiter) release(taken slots) {
	s.used -= taken.count
	if taken.quickTick > 0 && s.ticks-taken.quickTick < 2 {
		s.quick[taken.quickTick%2]--
	}
}

func (s *slotLimiter) tick() {
	s.ticks++
	s.quick[s.ticks%2] = 0
}
