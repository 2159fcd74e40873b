package e2e_test

import (
	"flag"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

const (
	wideTypes     = 100_000
	wideEndpoints = 999
	// sharedRounds is how many deliveries of one shared type each further endpoint has.
	sharedRounds = 100
)

var unindexed = flag.Bool("unindexed", false, "BenchmarkWideLog does not build the indexes, as in the minute before the projector does")

// fillWideLog gives one endpoint 100,000 types over a month, one in twenty failed. A further 999 endpoints share one type.
func fillWideLog(b *testing.B, s *rig.System, tenant *rig.Tenant) (wide rig.Endpoint) {
	b.Helper()
	const span = largeLogSpan
	url, start := rig.NewReceiver(b, http.StatusOK).URL, time.Now().Add(-span)
	wide = tenant.CreateEndpoint(url)
	var history []rig.PastDelivery
	for i := range wideTypes {
		history = append(history, rig.PastDelivery{Endpoint: wide, Type: fmt.Sprint("type.", i), At: start.Add(span / wideTypes * time.Duration(i)), Status: delivery.Delivered})
		if i%20 == 0 {
			history[i].Status = delivery.Failed
		}
	}
	for range wideEndpoints {
		e := tenant.CreateEndpoint(url)
		for round := range sharedRounds {
			history = append(history, rig.PastDelivery{Endpoint: e, Type: "shared", At: start.Add(span / sharedRounds * time.Duration(round)), Status: delivery.Skipped})
		}
	}
	database := s.Store(b)
	addDays(b, database, start)
	for batch := range slices.Chunk(history, fillBatch) {
		tenant.Record(database, batch...)
	}
	if !*unindexed {
		require.NoError(b, database.Log.Optimize(b.Context()))
	}
	s.Analyze(b)
	return wide
}

// BenchmarkWideLog times the reads of a tenant with very many streams. The target is under 100 ms for each.
func BenchmarkWideLog(b *testing.B) {
	s := rig.Start(b)
	tenant := s.NewTenant(b)
	wide := fillWideLog(b, s, tenant)
	visitor := tenant.OpenPortal("")
	for _, list := range [][2]string{
		{"endpoint", "endpoint_id=" + wide.ID},
		{"endpoint and absent status", "endpoint_id=" + wide.ID + "&status=skipped"},
		{"type of many endpoints", "event_type=shared"},
		{"type and absent status", "event_type=shared&status=delivered"},
		{"rare type", "event_type=type.77"},
	} {
		timeRequests(b, "api/"+list[0], func(b *testing.B) {
			require.Equal(b, http.StatusOK, s.Tenant(b, tenant.Name).Call("GET /deliveries?"+list[1], "").Status)
		})
	}
	for _, page := range [][2]string{
		{"endpoint", "/endpoints/" + wide.ID}, {"endpoint's deliveries", "/endpoints/" + wide.ID + "/deliveries"},
		{"edit", "/endpoints/" + wide.ID + "/edit"}, {"all deliveries", "/deliveries"}, {"endpoints", "/"},
	} {
		timePage(b, visitor, "portal/"+page[0], page[1])
	}
}
