package deliverylog_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	. "github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// BenchmarkProjectingWhileExpiring removes a day of deliveries, one in a hundred still
// pending, and compares the slowest write of the log meanwhile with the slowest before.
func BenchmarkProjectingWhileExpiring(b *testing.B) {
	const aged, batchSize = 500_000, 1000
	for name, open := range Dialects {
		b.Run(name, func(b *testing.B) {
			log, later := open(b).Log, Noon.Add(Retention+2*Day)
			write := func(at time.Time) time.Duration {
				entries := make([]*hookferryv1.LogEntry, batchSize)
				for i := range entries {
					status := Delivered
					if i%100 == 0 {
						status = Pending
					}
					entries[i] = NewEvent("acme", at).First(Attempted(NewState(at, Pending), 1, status))
				}
				began := time.Now()
				require.NoError(b, log.Project(b.Context(), entries))
				return time.Since(began)
			}
			expire := func(now time.Time, keep time.Duration) error {
				_, err := log.Expire(b.Context(), now, keep)
				return err
			}
			require.NoError(b, expire(Noon, Retention))
			require.NoError(b, expire(later, 2*Retention))
			var before, meanwhile time.Duration
			for i := range aged / batchSize {
				before = max(before, write(Noon.Add(time.Duration(i)*time.Second)))
			}

			began, expired := time.Now(), make(chan error, 1)
			go func() { expired <- expire(later, Retention) }()
			for i := 0; len(expired) == 0; i++ {
				meanwhile = max(meanwhile, write(later.Add(time.Duration(i)*time.Second)))
			}
			require.NoError(b, <-expired)
			b.ReportMetric(time.Since(began).Seconds(), "s-to-expire")
			b.ReportMetric(meanwhile.Seconds()*1000, "ms-slowest-write")
			b.ReportMetric(meanwhile.Seconds()/before.Seconds(), "times-slowest-before")
		})
	}
}
