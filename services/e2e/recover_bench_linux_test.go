package e2e_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// BenchmarkRecover kills every process halfway through a recovery at the highest rate.
// The memory is that of the process with the job, which under dev holds the broker too.
func BenchmarkRecover(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			s := rig.Start(b)
			tenant, receiver := s.NewTenant(b), rig.NewReceiver(b, http.StatusOK)
			e := tenant.CreateEndpoint(receiver.URL)
			missed := recordSkipped(b, s, tenant, e, count)

			began := time.Now()
			job := tenant.Recover(e.ID, rig.SinceStart, `"rate": 10000`)
			halfway := tenant.AwaitReplayed(job.ID, count/2)
			before := peakMebibytes(b, s.Processes[0])
			s.Kill()
			require.Less(b, halfway.Replayed, count)
			s.StartAgain()
			job = tenant.AwaitEnd(job.ID)

			b.ReportMetric(0, "ns/op")
			b.ReportMetric(time.Since(began).Seconds(), "seconds")
			b.ReportMetric(max(before, peakMebibytes(b, s.Processes[0])), "peak-MiB")
			require.Equal(b, count, job.Replayed)
			rig.Until(b, "the replays to be sent", func() (int, bool) {
				pending := rig.Decode[rig.List[rig.Delivery]](b, tenant.Call("GET /deliveries?status=pending&limit=1", ""), http.StatusOK).Items
				return len(pending), len(pending) == 0
			})
			requireEachReplayedOnce(b, tenant, missed)
			b.ReportMetric(float64(len(receiver.Requests())-count), "sent-twice")
		})
	}
}

func peakMebibytes(b *testing.B, p *rig.Process) float64 {
	b.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.PID()))
	require.NoError(b, err)
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	_, err = fmt.Sscan(rest, &kibibytes)
	require.NoError(b, err)
	return kibibytes / 1024
}
