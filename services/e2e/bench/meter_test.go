//go:build linux

package bench

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// backEnds run beside Hookferry under the integration tag.
var backEnds = [...]struct{ name, variable string }{
	{"Kafka", "HOOKFERRY_TEST_KAFKA_PID"},
	{"Redis", "HOOKFERRY_TEST_REDIS_PID"},
	{"PostgreSQL", "HOOKFERRY_TEST_POSTGRES_PID"},
	{clickHouse, "HOOKFERRY_TEST_CLICKHOUSE_PID"},
}

const clickHouse = "ClickHouse"

// usage is CPU time, in user and kernel mode.
type usage struct {
	hookferry time.Duration
	// services divides hookferry, if each has a process.
	services [len(rig.Services)]time.Duration
	backEnds [len(backEnds)]time.Duration
}

func (s *testbed) usage() (u usage) {
	s.b.Helper()
	for i, p := range s.Processes {
		u.services[i] = processCPU(s.b, p.PID())
		u.hookferry += u.services[i]
	}
	if embedded {
		return u
	}
	for i, backEnd := range backEnds {
		if backEnd.name == clickHouse && !s.onClickHouse() {
			continue
		}
		pid, err := strconv.Atoi(os.Getenv(backEnd.variable))
		require.NoError(s.b, err, "%s must hold a process id; run under .ci/with-services", backEnd.variable)
		u.backEnds[i] = cpuWithChildren(s.b, pid) - compilerCPU(s.b, pid)
	}
	return u
}

func (u usage) since(earlier usage) usage {
	u.hookferry -= earlier.hookferry
	for i := range u.services {
		u.services[i] -= earlier.services[i]
	}
	for i := range u.backEnds {
		u.backEnds[i] -= earlier.backEnds[i]
	}
	return u
}

func (u usage) total() time.Duration {
	total := u.hookferry
	for _, cpu := range u.backEnds {
		total += cpu
	}
	return total
}

// cost is what a flow took, from its first event until the log had caught up.
type cost struct {
	usage
	deliveries int
	// arriving is the time until the last arrival, and logging the time from then until the log caught up.
	arriving, logging time.Duration
	rss               int
	// stored is the bytes that the database grew by.
	stored int64
}

// measure runs deliver, which must return once all of the flow has arrived.
func (s *testbed) measure(f *flow, deliver func()) cost {
	s.b.Helper()
	stored := s.storedBytes()
	defer s.profile()()
	before, began := s.usage(), time.Now()
	deliver()
	c := cost{deliveries: len(f.arrived), arriving: time.Since(began)}
	s.awaitLog()
	c.logging, c.stored = time.Since(began)-c.arriving, s.storedBytes()-stored
	c.usage, c.rss = s.usage().since(before), s.totalRSS()
	s.b.ReportMetric(0, "ns/op")
	s.b.ReportMetric(c.each().Seconds()*1e6, "CPU-µs/delivery")
	return c
}

// flood measures about this many deliveries, published as fast as they are taken.
func (s *testbed) flood(to group, via publisher, deliveries int) cost {
	s.b.Helper()
	f := s.flow(to, max(deliveries/to.fanOut, 1))
	return s.measure(f, func() { s.deliver(f, via, unlimitedRate) })
}

func (c cost) each() time.Duration { return c.total() / time.Duration(c.deliveries) }

// sustained is the rate that the log keeps up with too.
func (c cost) sustained() float64 { return float64(c.deliveries) / (c.arriving + c.logging).Seconds() }

func (c cost) bytesEach() float64 { return float64(c.stored) / float64(c.deliveries) }

func (c cost) String() string {
	return fmt.Sprintf("%s, %.0f/s, log %.1f s behind, peak %s", c.cpu(), float64(c.deliveries)/c.arriving.Seconds(), c.logging.Seconds(), mebibytes(c.rss))
}

// cpu is the time per delivery, and who took it.
func (c cost) cpu() string {
	micros := func(cpu time.Duration) int64 { return cpu.Microseconds() / int64(c.deliveries) }
	shares := ""
	if !embedded {
		var parts []string
		for i, name := range rig.Services {
			parts = append(parts, fmt.Sprint(name, " ", micros(c.services[i])))
		}
		for i, backEnd := range backEnds {
			if backEnd.name != clickHouse || c.backEnds[i] > 0 {
				parts = append(parts, fmt.Sprint(backEnd.name, " ", micros(c.backEnds[i])))
			}
		}
		shares = " (" + strings.Join(parts, ", ") + ")"
	}
	return fmt.Sprintf("%d CPU-µs%s", micros(c.total()), shares)
}

// senderRSS is the peak of the process that runs the sender.
func (s *testbed) senderRSS() int {
	s.b.Helper()
	for _, p := range s.Processes {
		if embedded || service(p) == topics.Sender {
			return peakRSS(s.b, p.PID())
		}
	}
	s.b.Fatal("no process says that it is the sender")
	return 0
}
