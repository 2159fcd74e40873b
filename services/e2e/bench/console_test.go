//go:build linux

package bench

import (
	"context"
	"fmt"
	"html"
	"io"
	"net/http"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

const (
	pageTarget  = 200 * time.Millisecond
	pageSamples = 5
	// openConsoles each load a page every refreshInterval, as an open page does.
	openConsoles    = 10
	refreshInterval = 2 * time.Second
)

type consolePage struct{ name, path string }

// BenchmarkConsole times every page of a large installation, and then deliveries while people use the console.
func BenchmarkConsole(b *testing.B) {
	needLong(b)
	s := newTestbed(b, baseline{})
	most := s.create(group{name: "shop", tenants: scaled(19_600), fanOut: 5, profile: "localoy"})
	widest := s.create(group{name: "wide", tenants: 1, fanOut: 1000, profile: "localoy"})
	s.fill(most, viaKafka, scaled(990_000))
	s.fill(widest, viaKafka, 10_000)
	failing := s.makeTrouble()
	s.Analyze(b)

	visitor := s.OpenConsole(b, rig.APIKey)
	pages := consolePages(b, visitor, most.tenant(0), widest.tenant(0), failing.tenant(0))
	for _, page := range pages {
		took := make([]time.Duration, pageSamples)
		for i := range took {
			// Some pages share reads for a few seconds, so the samples are apart, and the slowest counts.
			time.Sleep(refreshInterval / 4)
			began := time.Now()
			visitor.Page(page.path)
			took[i] = time.Since(began)
		}
		results.add(row{
			what: "Console: " + page.name, figure: fmt.Sprintf("median %s, first %s, slowest %s", millis(percentile(took, 50)), millis(took[0]), millis(slices.Max(took))),
			target: "under 200 ms", met: slices.Max(took) < pageTarget,
		})
	}

	to := s.create(healthy(endpoints))
	alone := s.steady(to, viaKafka)
	stop := browse(b, visitor, pages)
	watched := s.steady(to, viaKafka)
	stop()
	results.add(row{what: "Deliveries at 100 events/s with no console open", figure: alone.latency()})
	results.add(row{
		what: fmt.Sprintf("The same while %d consoles go through all pages", openConsoles), figure: watched.latency(),
		ratio: times(watched.p50.Seconds() / alone.p50.Seconds()), target: "p50 at most 8 ms, p99 at most 25 ms",
		met: watched.p50 <= 8*time.Millisecond && watched.p99 <= 25*time.Millisecond,
	})
}

// makeTrouble adds endpoints that fail and that are paused, each with deliveries that wait, and dead letters.
func (s *testbed) makeTrouble() (failing group) {
	s.b.Helper()
	failing = s.create(group{name: "failing", tenants: scaled(500), fanOut: 1, behaviour: failsFirst, profile: "daily"})
	paused := s.create(group{name: "paused", tenants: scaled(500), fanOut: 1, profile: "localoy", paused: true})
	require.NoError(s.b, viaKafka(s, s.flow(failing, 2*failing.tenants), unlimitedRate))
	require.NoError(s.b, viaKafka(s, s.flow(paused, 20*paused.tenants), unlimitedRate))
	unusable := viaTopic(s.prefix.Events(), func(f *flow, event []byte, number int) []byte {
		return fmt.Appendf(event, []string{`{"type": "order.paid", "id": "bad-%d"}`, `{"tenant": "a b", "id": "bad-%d"}`, `order %d`}[number%3], number)
	})
	require.NoError(s.b, unusable(s, s.flow(paused, scaled(10_000)), unlimitedRate))
	s.awaitLog()
	s.awaitConsumed(s.prefix.Dead())
	return failing
}

// consolePages follows the console's own links to the pages whose addresses have ids.
func consolePages(b *testing.B, visitor rig.Visitor, usual, widest, failing string) []consolePage {
	b.Helper()
	link := func(from, pattern string) string {
		found := regexp.MustCompile(`href="/console(` + pattern + `)"`).FindStringSubmatch(visitor.Page(from))
		require.NotNil(b, found, "%s has no link to %s", from, pattern)
		return html.UnescapeString(found[1])
	}
	const anEndpoint, aDelivery, anEvent = `/tenants/[^/"]+/endpoints/\w+`, `/tenants/[^/"]+/deliveries/\w+`, `/events/\w+`
	endpoint, delivery := link("/tenants/"+usual, anEndpoint), link("/tenants/"+usual+"/deliveries", aDelivery)
	cause := link("/dead-letters", `/dead-letters\?[^"]*group=[^"]+`)
	return []consolePage{
		{"overview", "/"}, {"overview of a month", "/?window=month"}, {"problems", "/problems"}, {"problems by tenant", "/problems?by=tenant"},
		{"tenants", "/tenants"}, {"tenant", "/tenants/" + usual}, {"tenant with 1,000 endpoints", "/tenants/" + widest},
		{"deliveries", "/tenants/" + usual + "/deliveries"}, {"deliveries of 1,000 endpoints", "/tenants/" + widest + "/deliveries"},
		{"endpoint", endpoint}, {"failing endpoint", link("/tenants/"+failing, anEndpoint)}, {"delivery", delivery},
		{"event", link(delivery, anEvent)}, {"event for 1,000 endpoints", link(link("/tenants/"+widest+"/deliveries", aDelivery), anEvent)},
		{"search by id", "/search?q=0-1042"}, {"search for a tenant", "/search?q=Shop-17"}, {"search without a match", "/search?q=Kimberley+Johnson"},
		{"dead letters", "/dead-letters"}, {"dead letters of a cause", cause}, {"dead letter", link(cause, `/dead-letters/\w+`)},
		{"repairs", "/repairs"}, {"new repair", "/repairs/new?kind=enable"}, {"keys", "/keys"}, {"audit trail", "/audit"},
	}
}

// browse has each console go round the pages, from a different one, until stop is called.
func browse(b *testing.B, visitor rig.Visitor, pages []consolePage) (stop func()) {
	ctx, cancel := context.WithCancel(b.Context())
	var consoles errgroup.Group
	for console := range openConsoles {
		consoles.Go(func() error {
			wait := refreshInterval * time.Duration(console) / openConsoles
			for i := console * len(pages) / openConsoles; ; i, wait = i+1, refreshInterval {
				select {
				case <-ctx.Done():
					return nil
				case <-time.After(wait):
				}
				if err := loadPage(b.Context(), visitor, pages[i%len(pages)].path); err != nil {
					return err
				}
			}
		})
	}
	return func() {
		cancel()
		require.NoError(b, consoles.Wait())
	}
}

// loadPage returns its error, unlike the rig's Page, so that any goroutine may use it.
func loadPage(ctx context.Context, visitor rig.Visitor, path string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, visitor.Base+path, nil)
	if err != nil {
		return err
	}
	request.AddCookie(visitor.Cookie)
	response, err := apiClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if _, err = io.Copy(io.Discard, response.Body); err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", path, response.Status)
	}
	return err
}
