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

// data is in the newer payload version if there are the demo's two.
func (e orderEvent) data(hasVersions bool) (data []byte, version string) {
	format := `{"order":%d,"total":%d.50,"currency":%q}`
	if hasVersions {
		format, version = `{"order":"%d","amount":{"value":%d.50,"currency":%q}}`, newVersion
	}
	return fmt.Appendf(nil, format, e.order, 18+e.order%100, cmp.Or(e.currency, "EUR")), version
}

func (e orderEvent) encode(hasVersions bool) []byte {
	data, version := e.data(hasVersions)
	return fmt.Appendf(nil, `{"tenant":%q,"type":%q,"id":%q,"search_keys":["%d"],"ordering_key":"order-%[4]d","payload_version":%q,"data":%s}`,
		e.tenant, e.eventType, e.id, e.order, version, data)
}

func (d *demo) publish(ctx context.Context, e orderEvent) error {
	if _, err := d.Control.Events.Publish(ctx, e.encode(d.hasVersions()), e.tenant); err != nil {
		return fmt.Errorf("publish a demo event: %w", err)
	}
	return nil
}

// trickle publishes an event that the demo can do without, so that a stall of the machine does not stop dev.
func (d *demo) trickle(ctx context.Context, e orderEvent) {
	if err := d.publish(ctx, e); err != nil && ctx.Err() == nil {
		d.Log.Warn("the demo leaves out an event", "error", err)
	}
}
