package fanout

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/config"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/routing"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/storage/endpointcache"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

const explainedConfig = `
payload_versions:
  - name: v1
    from_next: {order.paid: '{"total": data.amount}'}
  - name: v2
event_types:
  ledger.*: {hidden: true}
  refund.made: {tenants: [acme]}
`

func TestTheExplanationNamesACauseExactlyWhenFanOutMakesNoDelivery(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.yaml")
	require.NoError(t, os.WriteFile(path, []byte(explainedConfig), 0o600))
	file, err := config.Load(path)
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }

	s, byTenant := storetest.SQLite(t), map[string][]*endpoint.Endpoint{}
	for range 80 {
		e := &endpoint.Endpoint{
			ID: ids.Endpoint.New(storetest.Noon), Tenant: pick("acme", "globex"), PayloadVersion: pick("", "v1", "v2", "v3"),
			EventTypes: strings.Fields(pick("", "order.*", "*.paid refund.made", "ledger.adjusted", "Order.Paid")),
			Filter:     pick("", "data.total > 5", "data.amount > 5", `type == "order.paid"`, "has(data.total)", "data.total"),
		}
		require.NoError(t, storetest.AddEndpoint(t.Context(), s.Endpoints, e))
		byTenant[e.Tenant] = append(byTenant[e.Tenant], e)
	}
	cache := endpointcache.New(s)
	require.NoError(t, cache.Refresh(t.Context()))
	writer := &kafka.Writer{Cluster: kafka.Cluster{Log: slog.New(slog.DiscardHandler)}}
	f := newFanout(Config{Kafka: writer, EndpointCache: cache, EventTypes: file.EventTypes, Versions: file.Versions})

	seen, now := map[routing.Cause]bool{}, time.Now()
	for range 200 {
		event := &hookferryv1.Event{
			Tenant: pick("acme", "globex"), Type: pick("order.paid", "order.sent", "refund.made", "ledger.adjusted"), PayloadVersion: pick("v1", "v2"),
			Data: fmt.Appendf(nil, `{%q: %d}`, pick("total", "amount"), random.IntN(10)), OrderingKey: "key",
		}
		delivered := map[string]bool{}
		for x := f.newExpansion(acceptedEvent{Event: event, source: &kgo.Record{}, arrivedAt: now}); len(x.subscribers) > 0; {
			to, gets := x.filterNext()
			delivered[to.endpoint.ID] = gets
		}
		explainer := routing.NewExplainer(event, now, file.Versions)
		explainer.Hidden, explainer.MaxSteps = !file.EventTypes.Allows(event.GetTenant(), event.GetType()), 1<<30
		for _, e := range byTenant[event.GetTenant()] {
			cause := explainer.Explain(e).Cause
			require.Equal(t, delivered[e.ID], cause == routing.Unknown, "%s for %v at %+v", cause, event, e)
			seen[cause] = true
		}
	}
	assert.Equal(t, map[routing.Cause]bool{routing.Unknown: true, routing.HiddenType: true, routing.NotSubscribed: true, routing.FilteredOut: true}, seen)
}
