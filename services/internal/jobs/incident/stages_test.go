package incident

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

func TestStagesSettleWhateverWasAnnounced(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		now := time.Unix(1e9, 0)
		threshold := profile.Threshold{Failures: rapid.IntRange(0, 12).Draw(t, "threshold")}
		announced := controldb.IncidentState{
			Stage: rapid.SampledFrom([]controldb.IncidentStage{controldb.Healthy, controldb.Failing, controldb.Disabled}).Draw(t, "stage"),
			Epoch: rapid.Int64Range(0, 1).Draw(t, "epoch"),
		}
		reason := rapid.SampledFrom([]endpoint.DisabledReason{"", endpoint.TooManyFailures, endpoint.DisablingStatus}).Draw(t, "reason")
		failures := rapid.IntRange(0, 12).Draw(t, "failures")
		state := health.State{DisabledState: endpoint.DisabledState{Epoch: 1, DisabledReason: reason}, Failures: failures, FailingSince: now}

		for range 3 {
			announced.Stage, announced.Epoch = nextStage(announced, state, threshold, now), state.Epoch
		}
		want := controldb.Healthy
		if state.Disabled() {
			want = controldb.Disabled
		} else if state.Failing(threshold, now) {
			want = controldb.Failing
		}
		require.Equal(t, want, announced.Stage)
		require.Equal(t, want, nextStage(announced, state, threshold, now))
	})
}

func TestProbesBackOffUpToTheLongestWait(t *testing.T) {
	heal := &profile.SelfHeal{ProbeAfter: time.Minute, LongestWait: time.Hour}
	for probes, want := range map[int]time.Duration{0: time.Minute, 3: 8 * time.Minute, 6: time.Hour, 1 << 30: time.Hour} {
		wait := probeDelay(heal, probes)
		assert.True(t, wait >= want && wait <= want+want/10, "%v after %d probes", wait, probes)
	}
}
