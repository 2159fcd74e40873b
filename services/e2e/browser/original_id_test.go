//go:build browser

package browser

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestACloudEventIsFoundByItsOriginalID(t *testing.T) {
	t.Parallel()
	s, b := start(t), newTab(t)
	tenant := s.NewTenant(t)
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	publish := func(source, id string) string {
		return tenant.Post(fmt.Sprintf(`{"specversion": "1.0", "tenant": %q, "type": "order.paid", "source": %q, "id": %q}`, tenant.Name, source, id))
	}
	shop := publish("/shop", "orders/1042")
	publish("/billing", "orders/1042")
	publish("/shop", "orders/1043")
	tenant.Await(3, "status=delivered")

	b.open(tenant.Link("").URL)
	b.open(tenant.PortalURL() + "/deliveries")
	for id, rows := range map[string]int{"orders/1042": 2, shop: 1} {
		b.fill("#q", id)
		b.follow("#search")
		assert.Equal(t, rows, evaluate[int](b, `document.querySelectorAll(".row-link").length`), id)
	}
}
