package control

import (
	"context"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/control/diagnosis"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

const (
	// maxLogLookups bounds the endpoints of all tenants that the delivery log is asked about at once.
	maxLogLookups = 1000
	// unsentWindow is how far back errors of expressions count, from the start of that hour.
	unsentWindow = time.Hour
	// unsentTimeout keeps a delivery log that hangs from hiding the other problems.
	unsentTimeout = 2 * time.Second
)

func (o *Overview) readAllUnsent(ctx context.Context) (map[string]diagnosis.Unsent, error) {
	endpointIDs, err := o.endpoints.deliveryLog.EndpointsWithExpressionErrors(ctx, time.Now().Add(-unsentWindow), maxLogLookups)
	if err != nil {
		return nil, err
	}
	return o.readUnsent(ctx, endpointIDs)
}

// readUnsent returns, by id, the latest failure of a filter, a conversion or a transform, for those of the endpoints that had one.
func (o *Overview) readUnsent(ctx context.Context, endpointIDs []string) (map[string]diagnosis.Unsent, error) {
	log, now, unsent := o.endpoints.deliveryLog, time.Now(), map[string]diagnosis.Unsent{}
	for chunk := range slices.Chunk(endpointIDs, sqldb.MaxInList) {
		activity, err := deliverylog.ActivityOf(ctx, log, chunk, time.Hour, now.Add(-unsentWindow), now)
		if err != nil {
			return nil, err
		}
		var deliveryIDs []string
		for _, a := range activity {
			if a.FilterErrorID != "" {
				deliveryIDs = append(deliveryIDs, a.FilterErrorID)
			}
		}
		if len(deliveryIDs) == 0 {
			continue
		}
		deliveries, err := log.GetMany(ctx, deliveryIDs)
		if err != nil {
			return nil, err
		}
		for _, d := range deliveries {
			a := activity[d.State.GetEndpointId()]
			at, _ := ids.Delivery.Time(d.State.GetId())
			attemptedAt := slices.MaxFunc([]time.Time{a.DeliveredAt, a.FailedAt}, time.Time.Compare)
			unsent[d.State.GetEndpointId()] = diagnosis.Unsent{Reason: d.State.GetReason(), At: at, AttemptedAt: attemptedAt}
		}
	}
	return unsent, nil
}
