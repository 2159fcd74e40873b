package e2e_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

const (
	largeLogRows = 1_000_000
	largeLogDays = 29
	fillBatch    = 5000
	pageSamples  = 21
)

// largeLog is one tenant with five endpoints and twelve types. One delivery in
// 10,000 has the type rare, and as many are pending. The disabled endpoint has skipped
// the later half of its deliveries, about 100,000.
type largeLog struct {
	*rig.Tenant
	busy, disabled rig.Endpoint
	start          time.Time
	// deep is a delivery with 95% of the log above it.
	deep string
}

func fillLargeLog(b *testing.B, s *rig.System) largeLog {
	b.Helper()
	l := largeLog{Tenant: s.NewTenant(b), start: time.Now().Add(-largeLogDays * 24 * time.Hour)}
	url := rig.NewReceiver(b, http.StatusOK).URL
	endpoints := make([]rig.Endpoint, 5)
	for i := range endpoints {
		endpoints[i] = l.CreateEndpoint(fmt.Sprint(url, "/", i))
	}
	l.busy, l.disabled = endpoints[0], l.Switch(endpoints[1].ID, "disable")

	database := s.Store(b)
	addDays(b, database, l.start)
	random := rand.New(rand.NewPCG(1, 2))
	for first := 0; first < largeLogRows; first += fillBatch {
		batch := make([]rig.PastDelivery, fillBatch)
		for i := range batch {
			batch[i] = l.row(first+i, endpoints[random.IntN(len(endpoints))], random)
		}
		if recorded := l.Record(database, batch...); first == largeLogRows/20 {
			l.deep = recorded[0]
		}
	}
	return l
}

// addDays gives PostgreSQL the daily partitions that a month of running would have.
func addDays(b *testing.B, database *store.Store, start time.Time) {
	b.Helper()
	for day := range largeLogDays {
		require.NoError(b, database.Expire(b.Context(), start.AddDate(0, 0, day), 30*24*time.Hour))
	}
}

func (l largeLog) row(number int, e rig.Endpoint, random *rand.Rand) rig.PastDelivery {
	p := rig.PastDelivery{
		Endpoint: e, EventID: fmt.Sprint("n-", number), Type: fmt.Sprint("type.", random.IntN(11)), Status: delivery.Delivered,
		At: l.start.Add(largeLogDays * 24 * time.Hour / largeLogRows * time.Duration(number)), Took: 80 * time.Millisecond,
	}
	if random.IntN(10_000) == 0 {
		p.Type = "rare"
	}
	switch chance := random.IntN(10_000); {
	case e.ID == l.disabled.ID && number > largeLogRows/2:
		p.Status = delivery.Skipped
	case chance == 0:
		p.Status = delivery.Pending
	case chance <= 500:
		p.Status = delivery.Failed
	}
	return p
}

// BenchmarkPortal times whole requests over loopback. The target is under 100 ms for each page.
func BenchmarkPortal(b *testing.B) {
	l := fillLargeLog(b, rig.Start(b))
	visitor := l.OpenPortal("")
	busy, disabled := "/endpoints/"+l.busy.ID, "/endpoints/"+l.disabled.ID
	for _, page := range [][2]string{
		{"endpoints", "/"}, {"new", "/endpoints/new"}, {"edit", busy + "/edit"}, {"setup", busy + "/setup"}, {"delete", busy + "/delete"},
		{"hour", busy}, {"day", busy + "?window=day"}, {"week", busy + "?window=week"}, {"month", busy + "?window=month"},
		{"disabled", disabled}, {"delivery", "/deliveries/" + l.deep},
	} {
		timePage(b, visitor, page[0], page[1])
	}
	days := "since=" + l.start.UTC().Format(time.RFC3339) + "&until=" + l.start.AddDate(0, 0, 10).UTC().Format(time.RFC3339)
	for _, list := range [][2]string{
		{"all", "/deliveries?"},
		{"status", "/deliveries?status=delivered"},
		{"rare status", "/deliveries?status=pending"},
		{"type", "/deliveries?event_type=type.3"},
		{"rare type", "/deliveries?event_type=rare"},
		{"rare type and status", "/deliveries?event_type=rare&status=pending"},
		{"endpoint", "/deliveries?endpoint_id=" + l.busy.ID},
		{"endpoint tab", busy + "/deliveries?"},
		{"endpoint and rare status", busy + "/deliveries?status=pending"},
		{"endpoint and rare type", busy + "/deliveries?event_type=rare"},
		{"not replayed", "/deliveries?not_replayed=1"},
		{"missed", disabled + "/deliveries?status=failed,skipped&not_replayed=1"},
		{"time", "/deliveries?" + days},
		{"event id", "/deliveries?event_id=n-1000"},
		{"combined", busy + "/deliveries?status=failed&event_type=type.3&not_replayed=1&" + days},
	} {
		timePage(b, visitor, list[0]+"/top", list[1])
		timePage(b, visitor, list[0]+"/deep", list[1]+"&cursor="+l.deep)
	}
}

func timePage(b *testing.B, visitor rig.Visitor, name, path string) {
	b.Helper()
	timeRequests(b, name, func(b *testing.B) { rig.NewVisitor(b, visitor.Base).With(visitor.Cookie).Page(path) })
}

func timeRequests(b *testing.B, name string, request func(*testing.B)) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		samples := make([]float64, pageSamples)
		for i := range samples {
			began := time.Now()
			request(b)
			samples[i] = time.Since(began).Seconds() * 1e3
		}
		slices.Sort(samples)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(samples[pageSamples/2], "median-ms")
		b.ReportMetric(samples[pageSamples-1], "max-ms")
	})
}
