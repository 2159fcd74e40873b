//go:build !integration

package compat_test

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

var (
	series     = regexp.MustCompile(`(?m)^hookferry_\w+(\{.*\})?`)
	labelValue = regexp.MustCompile(`="[^"]*"`)
)

func TestEveryReleasedMetricKeepsItsNameAndLabels(t *testing.T) {
	t.Parallel()
	s := formats(t)[0].start(t)
	// Some series exist only once they have something to count.
	tenant := s.NewTenant(t)
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	tenant.Switch(tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL).ID, "disable")
	require.NoError(t, s.Client(t).ProduceSync(t.Context(), &kgo.Record{Topic: sourceTopic}).FirstErr())
	tenant.Publish("counted")
	tenant.Await(2, "status=delivered,skipped")

	checkBaseline(t, "metrics.txt", rig.Until(t, "every released metric", func() ([]string, bool) {
		scraped := rig.Send(t, rig.NewRequest(t, s.Ops, "GET /metrics", "")).Body
		present := series.FindAllString(labelValue.ReplaceAllString(scraped, ""), -1)
		if gone := removedLines(t, "metrics.txt", present); len(gone) > 0 {
			return gone, false
		}
		return present, true
	}))
}
