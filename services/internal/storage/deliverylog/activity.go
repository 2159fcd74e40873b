package deliverylog

import (
	"context"
	"errors"
	"time"
)

// Totals sums up attempts, except those of test deliveries.
type Totals struct {
	Delivered, Failed int64
	// Duration is that of all the attempts together.
	Duration, MaxDuration time.Duration
}

// Attempts is the number of attempts, delivered or failed.
func (t Totals) Attempts() int64 { return t.Delivered + t.Failed }

func (t Totals) Plus(other Totals) Totals {
	return Totals{t.Delivered + other.Delivered, t.Failed + other.Failed, t.Duration + other.Duration, max(t.MaxDuration, other.MaxDuration)}
}

// Latest is the latest result of each kind, except those of test deliveries. A field is zero if there was none.
type Latest struct {
	// DeliveredAt and FailedAt are when those attempts began.
	DeliveredAt, FailedAt time.Time
	// FilterErrorID is a delivery whose filter, conversion or transform failed.
	FilterErrorID string
}

// Activity is what happened to an endpoint in some period.
type Activity struct {
	Totals
	Latest
}

// Merge returns the activity of both periods together.
func (a Activity) Merge(other Activity) Activity {
	return Activity{a.Plus(other.Totals), Latest{
		later(a.DeliveredAt, other.DeliveredAt), later(a.FailedAt, other.FailedAt), max(a.FilterErrorID, other.FilterErrorID),
	}}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// AllEndpoints stands for every endpoint together, deleted ones too. Its rollups have only Totals, and may lack what was projected
// since Optimize last ran.
const AllEndpoints = "*"

// Rollup is one endpoint's activity in one minute or hour.
type Rollup struct {
	EndpointID string
	Start      time.Time
	Activity
}

// ActivityOf merges the result of Reader.Rollups, by endpoint id.
func ActivityOf(ctx context.Context, log Reader, endpointIDs []string, span time.Duration, since, until time.Time) (map[string]Activity, error) {
	rollups, err := log.Rollups(ctx, endpointIDs, span, since, until)
	activity := map[string]Activity{}
	for _, rollup := range rollups {
		activity[rollup.EndpointID] = activity[rollup.EndpointID].Merge(rollup.Activity)
	}
	return activity, err
}

// responseTimeWindow is short, so that the mean soon follows a receiver that has become slower or quicker.
const responseTimeWindow = 2 * time.Minute

// responseTimeTimeout leaves a request time to answer without the response times.
const responseTimeTimeout = 3 * time.Second

// ResponseTimes returns the mean duration of recent attempts, for each of the endpoints that had one. It returns none while the log is
// unavailable or hangs, because they only explain a backlog, and endpoints must stay manageable.
func ResponseTimes(ctx context.Context, log Reader, endpointIDs []string, now time.Time) (map[string]time.Duration, error) {
	bounded, cancel := context.WithTimeout(ctx, responseTimeTimeout)
	defer cancel()
	activity, err := ActivityOf(bounded, log, endpointIDs, time.Minute, now.Add(-responseTimeWindow), now)
	if errors.Is(err, ErrUnavailable) || bounded.Err() != nil {
		err = ctx.Err()
	}
	means := map[string]time.Duration{}
	for id, recent := range activity {
		if recent.Attempts() > 0 {
			means[id] = recent.Duration / time.Duration(recent.Attempts())
		}
	}
	return means, err
}
