//go:build chaos && linux

package chaos

import (
	"context"
	"time"
)

const (
	largeEventBytes = 200 << 10
	dumpSize        = 5000
	// neighbourLimit is how long a noisy tenant may make a healthy endpoint's event wait.
	neighbourLimit = 5 * time.Second
)

var noFault = round{name: "alone", inject: func(*run) {}}

// noisy adds three noisy tenants to a round: one publishes large events to many endpoints, and two publish thousands at once.
func noisy(during round) round {
	both := during
	both.name, both.faults = "noisy tenants, "+during.name, during.faults+1
	both.checksIsolation = during.faults == 0
	both.inject = func(r *run) {
		from := r.recorder.size()
		r.produce(wide)
		r.burst(dump, dumpSize)
		r.dumpInOrder()
		r.produce(wide)
		to := r.recorder.size()

		ctx, cancel := context.WithTimeout(r.t.Context(), waitTimeout)
		defer cancel()
		if during.faults > 0 {
			eventually(ctx, func() bool { return r.recorder.anyRequested(from, to, dump) })
			r.markFaultStart()
			// All of the noise came within crashTraffic, so fan-out may not have committed any of it.
			r.current().inFlight += dumpSize + 2*kinds[wide].endpoints
			during.inject(r)
		}
		produced := r.produced.Load()
		eventually(ctx, func() bool { return r.produceDone.Load() >= produced })
		r.awaitCompleted(ctx, from, to, wide, dump)
	}
	return both
}
