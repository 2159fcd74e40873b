package control

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/version"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

const (
	// Of an endpoint's latest searchedDeliveries, at most maxLoggedExamples are read with their payloads.
	searchedDeliveries, maxLoggedExamples = 100, 5
	loggedExamplesTimeout                 = 3 * time.Second
)

// loggedExamples returns the endpoint's latest event of each type that differs and has no example.
// They only add to the catalogue, so a log that is unavailable or slow gives fewer.
func (ds *Deliveries) loggedExamples(ctx context.Context, e *endpoint.Endpoint, types []TypeChange) (events []*hookferryv1.Event, err error) {
	var wanted endpoint.Subscription
	seen := map[string]bool{}
	for _, t := range types {
		if seen[t.Type] = t.hasExamples(); !t.hasExamples() {
			wanted = append(wanted, t.Type)
		}
	}
	if wanted == nil {
		return nil, nil
	}
	brief, cancel := beginRead(ctx, e.Tenant, loggedExamplesTimeout)
	defer cancel()
	list, err := ds.deliveryLog.List(brief, deliverylog.Filter{Tenant: e.Tenant, EndpointID: e.ID}, storage.Page{Limit: searchedDeliveries})
	for _, d := range list.Items {
		name := d.Event.GetType()
		if seen[name] || d.State.GetTest() || d.PayloadRemoved || !wanted.Matches(name) || !e.EventTypes.Matches(name) || !ds.eventTypes.Catalog.Allows(e.Tenant, name) {
			continue
		}
		if d, err = ds.deliveryLog.Get(brief, e.Tenant, d.State.GetId()); err != nil {
			break
		}
		if events, seen[name] = append(events, d.Event), true; len(events) == maxLoggedExamples {
			break
		}
	}
	if errors.Is(err, deliverylog.ErrUnavailable) || errors.Is(err, storage.ErrNotFound) || brief.Err() != nil {
		err = ctx.Err()
	}
	return events, err
}

// addExample makes an event its type's example, unless it cannot show a difference, as one that was published in an older version cannot.
func (c *VersionChange) addExample(versions *version.List, event *hookferryv1.Event) {
	before, _, errBefore := versions.Convert(event, c.From)
	after, _, errAfter := versions.Convert(event, c.To)
	if cmp.Or(errBefore, errAfter) != nil || before.GetPayloadVersion() != c.From || after.GetPayloadVersion() != c.To {
		return
	}
	t := TypeChange{Type: event.GetType(), Before: before.GetData(), After: after.GetData()}
	if !t.hasExamples() {
		return // Its payload was removed meanwhile.
	}
	if t.Fields = version.Compare(t.Before, t.After); t.Fields != nil {
		c.Types = append(slices.DeleteFunc(c.Types, func(listed TypeChange) bool { return listed.Type == t.Type }), t)
		slices.SortFunc(c.Types, byType)
	}
}
