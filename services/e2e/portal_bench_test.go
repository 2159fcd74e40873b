package e2e_test

import (
	"cmp"
	"flag"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

var pageSamples = flag.Uint("samples", 21, "how often the benchmarks request each page")

// BenchmarkPortal times whole requests over loopback. The target is under 100 ms for each page, and for a search by id or key.
// On ClickHouse it is 200 ms, with -deliveries 20000000.
func BenchmarkPortal(b *testing.B) {
	s := rig.Start(b)
	l := fillLargeLog(b, s)
	visitor := l.OpenPortal("")
	busy, disabled := "/endpoints/"+l.busy.ID, "/endpoints/"+l.disabled.ID
	for _, page := range [][2]string{
		{"endpoints", "/"}, {"new", "/endpoints/new"}, {"edit", busy + "/edit"}, {"setup", busy + "/setup"}, {"delete", busy + "/delete"},
		{"hour", busy}, {"day", busy + "?window=day"}, {"week", busy + "?window=week"}, {"month", busy + "?window=month"},
		{"disabled", disabled}, {"delivery", "/deliveries/" + l.deep},
		// With so many missed events, an endpoint's page loads this part after the rest.
		{"troubleshooting", busy + "/troubleshooting"}, {"troubleshooting of disabled", disabled + "/troubleshooting"},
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
	timeSearches(b, s, l, visitor)
}

func timeSearches(b *testing.B, s *rig.System, l largeLog, visitor rig.Visitor) {
	b.Helper()
	for _, search := range [][2]string{
		{"delivery id", l.deep}, {"event id", "n-1000"}, {"endpoint id", l.busy.ID}, {"key", "KEY-1000"}, {"label and key", "order+key-1000"},
		{"delivery id in lower case", strings.ToLower(l.deep)},
	} {
		require.Contains(b, visitor.Page("/deliveries?q="+search[1]), "Matches the", search[0])
		timePage(b, visitor, "search/"+search[0], "/deliveries?q="+search[1])
		timeRequests(b, "search all tenants/"+search[0], func(b *testing.B) {
			require.NotEmpty(b, rig.Decode[rig.Found](b, s.Call(b, "GET /v1/deliveries?q="+search[1], ""), http.StatusOK).Items)
		})
	}
	// No payload has these. The second is not plain ASCII, so an engine needs its regular expression too.
	for _, text := range [][2]string{{"text", "Kimberley+Johnson"}, {"text with escapes", "Zoë+Müller"}} {
		b.Run("search/"+text[0], func(b *testing.B) { timeScan(b, s.Tenant(b, l.Name), l, text[1]) })
	}
}

// timeScan reads a few pages of a search. The log's rows are evenly spaced, so the time that it reached gives their number.
func timeScan(b *testing.B, tenant *rig.Tenant, l largeLog, q string) {
	b.Helper()
	const pages = 2
	// Copies are older than their originals, so the last day has fewer rows.
	until := l.start.Add(largeLogSpan - 24*time.Hour).UTC().Truncate(time.Second)
	var page rig.Found
	began := time.Now()
	for read := 0; read == 0 || read < pages && page.StoppedEarly; read++ {
		query := "q=" + q + "&until=" + until.Format(time.RFC3339) + "&cursor=" + page.NextCursor
		page = rig.Decode[rig.Found](b, tenant.Call("GET /deliveries?"+query, ""), http.StatusOK)
		require.Empty(b, page.Items)
	}
	payloads := float64(l.written*l.copies) * until.Sub(cmp.Or(page.SearchedBackTo, l.start)).Seconds() / largeLogSpan.Seconds()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(payloads/time.Since(began).Seconds(), "payloads/s")
}

func timePage(b *testing.B, visitor rig.Visitor, name, path string) {
	b.Helper()
	timeRequests(b, name, func(b *testing.B) { rig.NewVisitor(b, visitor.Base).With(visitor.Cookie).Page(path) })
}

func timeRequests(b *testing.B, name string, request func(*testing.B)) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		samples := make([]float64, max(*pageSamples, 1))
		for i := range samples {
			began := time.Now()
			request(b)
			samples[i] = time.Since(began).Seconds() * 1e3
		}
		slices.Sort(samples)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(samples[len(samples)/2], "median-ms")
		b.ReportMetric(samples[len(samples)-1], "max-ms")
	})
}
