//go:build linux

package bench

import (
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

var epoch = time.Now()

// timestamp is a monotonic time that is set once. Zero means not yet.
type timestamp struct{ since atomic.Int64 }

func (m *timestamp) mark() bool { return m.since.CompareAndSwap(0, int64(time.Since(epoch))) }

func (m *timestamp) get() time.Duration { return time.Duration(m.since.Load()) }

// flow is a numbered run of events, assigned in turn to a group's tenants, and
// what became of each. An event's id is "<flow>-<number>".
type flow struct {
	id       int
	to       group
	payloads []payload
	// sent is indexed by event; refused and arrived are indexed by delivery.
	sent, refused, arrived []timestamp

	unique, duplicates atomic.Int64
	// onArrival, if set, sees each first arrival. The id is valid only during the call.
	onArrival func(event int, deliveryID []byte)
}

// payloadOf returns the index of an event's payload.
func (f *flow) payloadOf(number int) int { return (f.id*1009 + number) % len(f.payloads) }

func (f *flow) appendEvent(event []byte, number int) []byte {
	p := f.payloads[f.payloadOf(number)]
	event = append(append(event, `{"tenant":"`...), f.to.tenant(number)...)
	event = append(append(event, `","type":"`...), p.Type...)
	event = strconv.AppendInt(append(event, `","id":"`...), int64(f.id), 10)
	event = strconv.AppendInt(append(event, '-'), int64(number), 10)
	return append(append(append(event, `","data":`...), p.Data...), '}')
}

func (f *flow) arrive(delivery int, deliveryID []byte) {
	if !f.arrived[delivery].mark() {
		f.duplicates.Add(1)
		return
	}
	if f.onArrival != nil {
		f.onArrival(delivery/f.to.fanOut, deliveryID)
	}
	f.unique.Add(1)
}

func (f *flow) missing() int { return len(f.arrived) - int(f.unique.Load()) }

// await waits for as long as deliveries keep coming, so that slowness is not taken for loss.
func (f *flow) await(b *testing.B) {
	b.Helper()
	f.awaitAllBut(b, 0)
	if duplicates := f.duplicates.Load(); duplicates > 0 {
		results.note("%s: %d duplicates beside %d deliveries.", b.Name(), duplicates, len(f.arrived))
	}
}

func (f *flow) awaitAllBut(b *testing.B, stuck int) {
	b.Helper()
	missing, progressed := f.missing(), time.Now()
	for poll := time.Tick(20 * time.Millisecond); missing > stuck; <-poll {
		if now := f.missing(); now < missing {
			missing, progressed = now, time.Now()
		} else if time.Since(progressed) > rig.Timeout {
			b.Fatalf("%d of %d deliveries to %s are lost: none came for %s", missing, len(f.arrived), f.to.name, rig.Timeout)
		}
	}
}

// latencies are from publishing to arrival, in the order of the events.
func (f *flow) latencies() []time.Duration {
	all := make([]time.Duration, len(f.arrived))
	for i := range all {
		all[i] = f.arrived[i].get() - f.sent[i/f.to.fanOut].get()
	}
	return all
}
