package e2e_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

func aSlowCountIsALinkAwayWithoutScript(t *testing.T, s *rig.System, tenant *rig.Tenant) {
	e, visitor := tenant.Switch(tenant.CreateEndpoint(unused).ID, "disable"), tenant.OpenPortal("")
	path := "/endpoints/" + e.ID
	assert.Contains(t, visitor.Page(path+"/troubleshooting"), "It has missed no events")

	skipped := rig.PastDelivery{Endpoint: e, At: time.Now().Add(-time.Minute), Status: delivery.Skipped}
	tenant.Record(s.Store(t), slices.Repeat([]rig.PastDelivery{skipped}, 501)...)
	page := visitor.Page(path)
	assert.Contains(t, page, path+`/troubleshooting">See what it has missed`)
	assert.NotRegexp(t, `Nothing so far|no recent failure`, page)
	assert.Contains(t, visitor.Page(path+"/troubleshooting"), "So far, 501 events")
	assert.Equal(t, http.StatusNotFound, s.NewTenant(t).OpenPortal("").Do("GET "+path+"/troubleshooting", "").Status)
}
