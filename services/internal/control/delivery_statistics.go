package control

import (
	"context"
	"sort"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// Period is the totals of the attempts in one interval.
type Period struct {
	Start time.Time
	deliverylog.Totals
}

// History returns an endpoint's totals for the periods that begin at starts, oldest first. The log keeps totals for each minute and
// each hour. span says which to add up, and every start is a multiple of it.
func (ds *Deliveries) History(ctx context.Context, e *Endpoint, span time.Duration, starts []time.Time) ([]Period, error) {
	rollups, err := ds.deliveryLog.Rollups(ctx, []string{e.ID}, span, starts[0], time.Now())
	periods := make([]Period, len(starts))
	for i, start := range starts {
		periods[i].Start = start
	}
	for _, rollup := range rollups {
		period := &periods[sort.Search(len(starts), func(i int) bool { return starts[i].After(rollup.Start) })-1]
		period.Totals = period.Plus(rollup.Totals)
	}
	return periods, err
}

// LastDay returns what happened to the endpoints in the last 24 hours, by endpoint id.
func (ds *Deliveries) LastDay(ctx context.Context, endpoints []*Endpoint) (map[string]deliverylog.Activity, error) {
	endpointIDs := make([]string, len(endpoints))
	for i, e := range endpoints {
		endpointIDs[i] = e.ID
	}
	now := time.Now()
	return deliverylog.ActivityOf(ctx, ds.deliveryLog, endpointIDs, time.Hour, now.Add(-23*time.Hour), now)
}

// LastSuccess is when the endpoint's latest successful attempt began, or zero if the log has none in the last day. Tests do not count.
func (ds *Deliveries) LastSuccess(ctx context.Context, endpointID string) (time.Time, error) {
	now := time.Now()
	activity, err := deliverylog.ActivityOf(ctx, ds.deliveryLog, []string{endpointID}, time.Hour, now.Add(-24*time.Hour), now)
	return activity[endpointID].DeliveredAt, err
}
