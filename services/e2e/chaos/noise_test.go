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

var quiet = round{name: "alone", inject: func(*run) {}}

// noisy injects a round's faults while one tenant's large event for many endpoints and another's dump are under way.
func noisy(during round) round {
	both := during
	both.name, both.faults = "noisy tenants, "+during.name, during.faults+1
	both.sparesOthers = during.faults == 0
	both.inject = func(r *run) {
		from := r.ledger.size()
		r.produce(crowd)
		r.burst(dump, dumpSize)
		r.produce(crowd)
		to := r.ledger.size()

		ctx, cancel := context.WithTimeout(r.t.Context(), patience)
		defer cancel()
		if during.faults > 0 {
			eventually(ctx, func() bool { return r.ledger.anyRequested(from, to, dump) })
			r.strike()
			// All of the noise came within crashTraffic, so fan-out may not have committed any of it.
			r.current().inFlight += dumpSize + 2*kinds[crowd].endpoints
			during.inject(r)
		}
		produced := r.produced.Load()
		eventually(ctx, func() bool { return r.answered.Load() >= produced })
		r.awaitServed(ctx, from, to, crowd, dump)
	}
	return both
}
