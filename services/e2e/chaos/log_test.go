//go:build chaos && linux

package chaos

import (
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/e2e/server"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

// logRow is what the log says of one event.
type logRow struct {
	deliveries int
	delivery   uint32
	status     delivery.Status
	attempts   int32
}

// openLog reads the log directly, because paging through a million deliveries in the API would take minutes. It connects at its first
// query, which comes after the faults.
func (b *backEnds) openLog(t *testing.T) deliverylog.Reader {
	opened, err := store.OpenPostgres(func() string { return b.postgresURL(b.postgresAddress) })
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, opened.Close()) })
	if b.clickHouse == nil {
		return opened.Log
	}
	clickHouse, err := store.OpenClickHouse(func() string { return server.ClickHouseURL(b.clickHouse.Address) }, tlsdial.Files{})
	require.NoError(t, err)
	opened.UseClickHouse(clickHouse)
	return clickHouse
}

// targets maps the endpoints' ids to them, and lists their tenants.
func (r *run) targets() (byID map[string]*target, tenants []string) {
	byID = map[string]*target{}
	for _, to := range slices.Concat(r.receivers.targets[:]...) {
		byID[to.id], tenants = to, append(tenants, to.tenant)
	}
	slices.Sort(tenants)
	return byID, slices.Compact(tenants)
}

func (r *run) hasPending() bool {
	_, tenants := r.targets()
	for _, e := range r.keyed.endpoints {
		tenants = append(tenants, e.tenant)
	}
	return slices.ContainsFunc(tenants, func(tenant string) bool {
		count, err := r.log.Count(r.t.Context(), deliverylog.Filter{Tenant: tenant, Statuses: []delivery.Status{delivery.Pending}}, 1)
		require.NoError(r.t, err)
		return count > 0
	})
}

// readLog returns one row for each of recorder.entries, in the same order.
func (r *run) readLog(events int) []logRow {
	log := make([]logRow, events)
	targets, tenants := r.targets()
	for _, tenant := range tenants {
		r.readTenantsLog(tenant, log, func(d *deliverylog.Delivery, eventID int) int {
			return targets[d.State.GetEndpointId()].number(eventID)
		})
	}
	return log
}

// readTenantsLog fills in the rows of a tenant's deliveries.
func (r *run) readTenantsLog(tenant string, log []logRow, numberOf func(d *deliverylog.Delivery, eventID int) int) {
	for page := (storage.Page{Limit: 1000}); ; {
		list, err := r.log.List(r.t.Context(), deliverylog.Filter{Tenant: tenant}, page)
		require.NoError(r.t, err)
		for _, d := range list.Items {
			eventID, err := strconv.Atoi(d.Event.GetId())
			require.NoError(r.t, err)
			number := numberOf(d, eventID)
			require.Less(r.t, number, len(log), "the log has an event that was never published")
			log[number] = logRow{log[number].deliveries + 1, fingerprint(d.State.GetId()), d.State.GetStatus(), d.State.GetAttemptCount()}
		}
		if page.Before = list.Next; list.Next == "" {
			return
		}
	}
}
