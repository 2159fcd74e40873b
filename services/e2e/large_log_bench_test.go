package e2e_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

const (
	largeLogDays = 29
	largeLogSpan = largeLogDays * 24 * time.Hour
	fillBatch    = 5000
	// payloadPool is more than any engine compresses together, so none sees a payload twice.
	payloadPool = 32_768
	// clickHouseSeed is about how many deliveries are written to ClickHouse, which then copies them.
	clickHouseSeed = 200_000
)

var largeLogRows = flag.Int("deliveries", 1_000_000, "how many deliveries BenchmarkPortal puts in the log")

// largeLog is one tenant with five endpoints and twelve types. One delivery in
// 10,000 has the type rare, and as many are pending. The disabled endpoint has skipped
// the later half of its deliveries. Each event has a search key and 1 KiB of data.
type largeLog struct {
	*rig.Tenant
	busy, disabled rig.Endpoint
	endpoints      []rig.Endpoint
	payloads       []string
	start          time.Time
	// written is how many deliveries are projected. The log has each of them copies times.
	written, copies int
	// deep is a delivery with 95% of the log above it.
	deep string
}

func fillLargeLog(b *testing.B, s *rig.System) largeLog {
	b.Helper()
	require.GreaterOrEqual(b, *largeLogRows, 2*fillBatch, "-deliveries")
	l := largeLog{Tenant: s.NewTenant(b), start: time.Now().Add(-largeLogSpan), copies: 1}
	clickHouse := s.Flag("--clickhouse-url")
	if clickHouse != "" {
		l.copies = (*largeLogRows + clickHouseSeed - 1) / clickHouseSeed
	}
	l.written = *largeLogRows / l.copies
	url := rig.NewReceiver(b, http.StatusOK).URL
	for i := range 5 {
		l.endpoints = append(l.endpoints, l.CreateEndpoint(fmt.Sprint(url, "/", i)))
	}
	l.busy, l.disabled = l.endpoints[0], l.Switch(l.endpoints[1].ID, "disable")
	random := rand.New(rand.NewPCG(1, 1))
	for range payloadPool {
		l.payloads = append(l.payloads, string(storetest.Order(random)))
	}

	began, database := time.Now(), s.Store(b)
	addDays(b, database, l.start)
	l.write(b, database)
	if l.copies > 1 {
		storetest.MultiplyClickHouse(b, clickHouse, l.copies)
	}
	s.Analyze(b)
	b.Logf("%d deliveries were logged in %v", l.written*l.copies, time.Since(began).Round(time.Second))

	until := l.start.Add(largeLogSpan / 20).UTC().Format(time.RFC3339)
	l.deep = rig.Decode[rig.Found](b, l.Call("GET /deliveries?limit=1&until="+until, ""), http.StatusOK).Items[0].ID
	return l
}

// write keeps two batches under way, so that one is prepared while the database takes the other.
func (l largeLog) write(b *testing.B, database *store.Store) {
	b.Helper()
	writers, ctx := errgroup.WithContext(b.Context())
	writers.SetLimit(2)
	for first := 0; first < l.written && ctx.Err() == nil; first += fillBatch {
		writers.Go(func() error {
			random := rand.New(rand.NewPCG(uint64(first), 2))
			batch := make([]*hookferryv1.LogEntry, min(fillBatch, l.written-first))
			for i := range batch {
				batch[i] = l.row(first+i, random).Entry(l.Name)
			}
			return database.Log.Project(ctx, batch)
		})
	}
	require.NoError(b, writers.Wait())
}

// addDays gives PostgreSQL the daily partitions that a month of running would have.
func addDays(b *testing.B, database *store.Store, start time.Time) {
	b.Helper()
	for day := range largeLogDays {
		require.NoError(b, database.Expire(b.Context(), start.AddDate(0, 0, day), 30*24*time.Hour))
	}
}

func (l largeLog) row(number int, random *rand.Rand) rig.PastDelivery {
	e := l.endpoints[random.IntN(len(l.endpoints))]
	p := rig.PastDelivery{
		Endpoint: e, EventID: fmt.Sprint("n-", number), Type: fmt.Sprint("type.", random.IntN(11)), Status: delivery.Delivered,
		Data: l.payloads[number%payloadPool], SearchKeys: []string{fmt.Sprint("key-", number)},
		At: l.start.Add(largeLogSpan / time.Duration(l.written) * time.Duration(number)), Took: 80 * time.Millisecond,
	}
	if random.IntN(10_000) == 0 {
		p.Type = "rare"
	}
	switch chance := random.IntN(10_000); {
	case e.ID == l.disabled.ID && number > l.written/2:
		p.Status = delivery.Skipped
	case chance == 0:
		p.Status = delivery.Pending
	case chance <= 500:
		p.Status = delivery.Failed
	}
	return p
}
