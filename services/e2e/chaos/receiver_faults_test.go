//go:build chaos && linux

package chaos

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

const (
	blipTime = time.Second
	// Each busy endpoint gets busyBatch events every busyInterval: 200 a second.
	busyBatch, busyInterval = 10, 50 * time.Millisecond
	// networkOutageTime is longer than the retry schedules that it overlaps. A sender has outageOnset to detect the outage.
	networkOutageTime, outageOnset = 6 * time.Second, 3 * time.Second
)

// blip makes one busy endpoint respond with 502, and the other refuse connections.
func (r *run) blip() {
	ctx, stop := context.WithTimeout(r.t.Context(), waitTimeout)
	var streaming sync.WaitGroup
	defer streaming.Wait()
	defer stop()
	from := r.recorder.size()
	r.burst(busy, 2*busyBatch)
	to := r.recorder.size()
	streaming.Go(func() { background.Every(ctx, busyInterval, func(context.Context) { r.burst(busy, 2*busyBatch) }) })
	r.awaitCompleted(ctx, from, to, busy)

	erring, refusing := r.receivers.targets[busy][0], r.receivers.targets[busy][1]
	r.recorder.beginExposure(&exposure{round: len(r.history) - 1, attempts: kinds[busy].attempts - 1}, busy)
	erring.host.broken.Store(true)
	refusing.host.refuse()
	time.Sleep(blipTime)
	require.True(r.t, eventually(ctx, func() bool {
		return r.endpoint(erring).ConsecutiveFailures > 0 && r.endpoint(refusing).ConsecutiveFailures > 0
	}), "the blip met no request")
	assert.True(r.t, r.sendersReport("hookferry_network_outage 0"), "a blip was taken for our own outage")
	erring.host.broken.Store(false)
	refusing.host.listen()
	r.recorder.endExposure()
}

// cutReceivers makes every receiver unreachable. An event may lose one attempt to this, and only during outageOnset.
func (r *run) cutReceivers() {
	r.recorder.beginExposure(&exposure{round: len(r.history) - 1, attempts: 1}, allKinds()...)
	var closing sync.WaitGroup
	for _, h := range r.receivers.hosts {
		closing.Go(h.refuse)
	}
	time.Sleep(outageOnset)
	r.recorder.endExposure()
	time.Sleep(networkOutageTime - outageOnset)
	closing.Wait()

	r.current().unnoticed = !r.sendersReport("hookferry_network_outage 1")
	for _, h := range r.receivers.hosts {
		h.listen()
	}
}

// sendersReport is true if every sender has this line in its metrics.
func (r *run) sendersReport(line string) bool {
	return !slices.ContainsFunc(slices.Concat(r.fleet.replicas[sender], r.fleet.replicas[dev]), func(p *rig.Process) bool {
		return !strings.Contains(rig.Send(r.t, rig.NewRequest(r.t, p.Ops, "GET /metrics", "")).Body, "\n"+line+"\n")
	})
}
