package demo

import (
	"bytes"
	"context"
	"fmt"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const firstLostOrder = 1042

// lostOrder is an event that does not reach its shop.
type lostOrder struct {
	orderEvent
	cause string
}

func lost(order int, tenant, eventType, currency, cause string) lostOrder {
	return lostOrder{orderEvent{tenant: tenant, eventType: eventType, order: order, id: fmt.Sprint("demo-order-", order), currency: currency}, cause}
}

var (
	unsubscribedOrder = lost(firstLostOrder, bakery, "order.shipped", "EUR", "the endpoint is not subscribed to its type")
	filteredOrder     = lost(1043, books, "order.paid", "USD", "the endpoint's filter left it out")
	earlyOrder        = lost(1044, bikes, "order.paid", "EUR", "the endpoint was created later")
	hiddenOrder       = lost(1045, music, "order.flagged", "EUR", "its type is hidden from the tenant")
	misspeltOrder     = lost(1046, "Demo-Garden", "order.paid", "EUR", "the producer spelled the tenant differently")
	deadOrder         = lost(1047, coffee, "order.paid", "EUR", "its record is a dead letter")
)

// lostOrders has no hidden one if the user's own catalogue does not hide that type.
func (d *demo) lostOrders() []lostOrder {
	if d.Control.EventTypes.Catalog.Allows(hiddenOrder.tenant, hiddenOrder.eventType) {
		return []lostOrder{unsubscribedOrder, filteredOrder, earlyOrder, misspeltOrder, deadOrder}
	}
	return []lostOrder{unsubscribedOrder, filteredOrder, earlyOrder, hiddenOrder, misspeltOrder, deadOrder}
}

// loseOrders publishes the lost orders that the log does not have from an earlier run.
func (d *demo) loseOrders(ctx context.Context) error {
	for _, o := range d.lostOrders() {
		var err error
		switch {
		case o == deadOrder:
			err = d.produceDeadLetters(ctx)
		case d.isLogged(ctx, o):
		case o == earlyOrder:
			err = d.publishWithoutEndpoint(ctx, o)
		default:
			err = d.publish(ctx, o.orderEvent)
		}
		if err != nil {
			return err
		}
	}
	_, err := d.saveEndpoint(ctx, earlyOrder.tenant, d.shopSettings(earlyOrder.tenant))
	return err
}

func (d *demo) isLogged(ctx context.Context, o lostOrder) bool {
	found, err := d.Control.Deliveries.FindEvent(ctx, o.id, o.tenant, storage.Page{Limit: 1})
	return err == nil && len(found.Items) > 0
}

// publishWithoutEndpoint returns once the event has been fanned out. The shop has an endpoint only if an earlier run's order has expired.
func (d *demo) publishWithoutEndpoint(ctx context.Context, o lostOrder) error {
	e, err := d.findEndpoint(ctx, o.tenant, shopDescription)
	if e != nil {
		err = d.Control.Endpoints.Delete(ctx, o.tenant, e.ID)
	}
	if err != nil {
		return err
	}
	if err := d.publish(ctx, o.orderEvent); err != nil {
		return err
	}
	await(ctx, func(ctx context.Context) bool { return d.isLogged(ctx, o) })
	return nil
}

// produceDeadLetters makes three of the mistakes that producers make, unless those of an earlier run are still there.
func (d *demo) produceDeadLetters(ctx context.Context) error {
	earlier, err := d.Control.DeadLetters.List(ctx, controldb.DeadLetterFilter{Tenant: deadOrder.tenant}, storage.Page{Limit: 1})
	if err != nil || len(earlier.Items) > 0 {
		return err
	}
	var records []*kgo.Record
	add := func(e orderEvent, spoil func(value []byte) []byte) {
		records = append(records, &kgo.Record{Topic: d.Kafka.Prefix.Events(), Key: []byte(e.tenant), Value: spoil(e.encode(d.hasVersions()))})
	}
	withLocalDate := func(value []byte) []byte { return append([]byte(`{"occurred_at":"01/03/2026 14:05",`), value[1:]...) }
	withoutTenant := func(value []byte) []byte { return bytes.Replace(value, []byte(`"tenant"`), []byte(`"shop"`), 1) }
	cutOff := func(value []byte) []byte { return value[:len(value)-20] }

	// There are few, because each is also a warning in the terminal.
	add(deadOrder.orderEvent, withLocalDate)
	add(nthEvent(coffee, 3101, 0), withLocalDate)
	add(nthEvent(music, 3102, 0), withoutTenant)
	add(nthEvent(garden, 3103, 0), cutOff)
	return d.Kafka.Write(ctx, records...)
}
