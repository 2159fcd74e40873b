package demo

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// historyShops leaves out the shops whose endpoints take only some events, or come later.
var historyShops = []string{coffee, garden, music, failingShop, disabledShop, pausedShop}

// makeUpHistory writes an hour of deliveries to the log, so that the charts do not begin empty. None of them was sent. It writes
// nothing if an earlier run has filled some of that hour.
func (d *demo) makeUpHistory(ctx context.Context) error {
	now := time.Now()
	since := now.Add(-time.Hour)
	earlier, err := d.Control.Deliveries.List(ctx, deliverylog.Filter{Tenant: historyShops[0], Since: since}, storage.Page{Limit: 1})
	if err != nil || len(earlier.Items) > 0 {
		return err
	}
	var records []*kgo.Record
	for n, at := 0, since; at.Before(now); n, at = n+1, at.Add(rand.N(2*shopPause)) {
		e := nthEvent(historyShops[n%len(historyShops)], 4001, n/len(historyShops))
		e.id = fmt.Sprint("made-up-", at.UnixMilli(), "-", e.tenant)
		records = append(records, d.Kafka.Prefix.LogRecord(d.pastDelivery(e, at)))
	}
	return d.Kafka.Write(ctx, records...)
}

func (d *demo) pastDelivery(e orderEvent, at time.Time) *hookferryv1.LogEntry {
	to, sequence := d.shopEndpoints[e.tenant], rand.Int64()
	data, version := e.data(d.hasVersions())
	return &hookferryv1.LogEntry{
		EventRef: ids.Ref.Derive(at, sequence),
		Event:    &hookferryv1.Event{Tenant: e.tenant, Type: e.eventType, Id: e.id, OccurredAt: timestamppb.New(at), Data: data, PayloadVersion: version},
		Deliveries: []*hookferryv1.DeliveryState{{
			Id: ids.Delivery.Derive(at, sequence), EndpointId: to.ID, Status: delivery.Delivered, AttemptCount: 1,
			Attempt: &hookferryv1.Attempt{
				Number: 1, StartedAt: timestamppb.New(at), DurationMs: 1 + rand.Int64N(8),
				Request:  &hookferryv1.AttemptRequest{Url: to.Destination},
				Response: &hookferryv1.AttemptResponse{Status: http.StatusOK, Body: "The demo made this delivery up, to fill the charts."},
			},
		}},
	}
}
