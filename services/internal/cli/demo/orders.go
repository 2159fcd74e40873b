package demo

import (
	"cmp"
	"context"
	"fmt"
)

var orderTypes = []string{"order.created", "order.paid", "order.shipped"}

// orderEvent is an event about one order.
type orderEvent struct {
	tenant, eventType string
	order             int
	// An empty id is generated, and an empty currency is EUR.
	id, currency string
}

// nthEvent takes one order after another through all types.
func nthEvent(tenant string, firstOrder, n int) orderEvent {
	return orderEvent{tenant: tenant, eventType: orderTypes[n%len(orderTypes)], order: firstOrder + n/len(orderTypes)}
}

// encode writes the event in the newer payload version if there are the demo's two.
func (e orderEvent) encode(hasVersions bool) []byte {
	data := `"data":{"order":%[4]d,"total":%d.50,"currency":%q}`
	if hasVersions {
		data = `"payload_version":"` + newVersion + `","data":{"order":"%[4]d","amount":{"value":%d.50,"currency":%q}}`
	}
	return fmt.Appendf(nil, `{"tenant":%q,"type":%q,"id":%q,"search_keys":["%d"],"ordering_key":"order-%[4]d",`+data+"}",
		e.tenant, e.eventType, e.id, e.order, 18+e.order%100, cmp.Or(e.currency, "EUR"))
}

func (d *demo) publish(ctx context.Context, e orderEvent) error {
	if _, err := d.Control.Events.Publish(ctx, e.encode(d.hasVersions()), e.tenant); err != nil {
		return fmt.Errorf("publish a demo event: %w", err)
	}
	return nil
}
