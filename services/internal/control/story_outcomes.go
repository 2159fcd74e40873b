package control

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/routing"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

const (
	// maxStoryEndpoints is for a tenant that has more endpoints than a limit which was lowered since.
	maxStoryEndpoints = 5000
	// storyFilterSteps is about 30 ms of filters, compiling included. A story of one endpoint always runs its filter.
	storyFilterSteps = 400_000
	// storyFilterWait is how long a story waits for the tenant's turn to run filters, before it does without them.
	storyFilterWait = time.Second
)

// EndpointOutcome is what became of an event at one endpoint.
type EndpointOutcome struct {
	EndpointID string
	// Endpoint is nil if it was deleted. It has no failure count and no backlog.
	Endpoint *Endpoint
	// Deliveries is newest first. If there are none, Explanation says why.
	Deliveries []*deliverylog.Delivery
	routing.Explanation
}

// Standing is the delivery that says where the event stands: one that is pending, or else one that arrived, or else the newest.
// It is nil if there is none.
func (o EndpointOutcome) Standing() *deliverylog.Delivery {
	for _, status := range []delivery.Status{delivery.Pending, delivery.Delivered} {
		if i := slices.IndexFunc(o.Deliveries, func(d *deliverylog.Delivery) bool { return d.State.GetStatus() == status }); i >= 0 {
			return o.Deliveries[i]
		}
	}
	if len(o.Deliveries) == 0 {
		return nil
	}
	return o.Deliveries[0]
}

// Latest is the delivery that Deliveries.Latest would give, for an outcome that has one.
func (o EndpointOutcome) Latest() *deliverylog.Delivery {
	if standing := o.Standing(); standing.State.GetStatus() == delivery.Pending {
		return standing
	}
	return o.Deliveries[max(slices.IndexFunc(o.Deliveries, func(d *deliverylog.Delivery) bool { return d.State.GetReplayedBy() == "" }), 0)]
}

// rank puts first what support is asked about. Most endpoints of a large tenant are not subscribed, and are meant not to be.
func (o EndpointOutcome) rank() int {
	switch standing := o.Standing(); {
	case o.Cause == routing.NotSubscribed && o.NearMiss == "":
		return 3
	case standing == nil:
		return 2
	case standing.State.GetStatus() == delivery.Delivered:
		return 4
	case standing.State.GetStatus() == delivery.Pending:
		return 1
	}
	return 0
}

func (s *Stories) outcomes(ctx context.Context, event LoggedEvent, onlyEndpointID string) ([]EndpointOutcome, error) {
	stored, err := s.endpointsOf(ctx, event.Event.GetTenant())
	if err != nil {
		return nil, err
	}
	byID := map[string]*EndpointOutcome{}
	for _, d := range event.deliveries {
		id := d.State.GetEndpointId()
		byID[id] = cmp.Or(byID[id], &EndpointOutcome{EndpointID: id})
		byID[id].Deliveries = append(byID[id].Deliveries, d)
	}
	for _, e := range stored {
		if byID[e.ID] != nil || !event.Test {
			byID[e.ID] = cmp.Or(byID[e.ID], &EndpointOutcome{EndpointID: e.ID})
			byID[e.ID].Endpoint = s.endpoints.newView(ctx, e, health.State{})
		}
	}
	var outcomes []EndpointOutcome
	for id, outcome := range byID {
		if id == onlyEndpointID || onlyEndpointID == "" {
			outcomes = append(outcomes, *outcome)
		}
	}
	if len(outcomes) == 0 && onlyEndpointID != "" {
		return nil, noEndpoint
	}
	slices.SortFunc(outcomes, func(a, b EndpointOutcome) int { return strings.Compare(a.EndpointID, b.EndpointID) })
	if event.Truncated {
		// Any of these may have a delivery among those that were not read.
		outcomes = slices.DeleteFunc(outcomes, func(o EndpointOutcome) bool { return len(o.Deliveries) == 0 })
	}
	err = s.explain(ctx, event, outcomes, event.ReceivedAt())
	slices.SortStableFunc(outcomes, func(a, b EndpointOutcome) int { return cmp.Compare(a.rank(), b.rank()) })
	return outcomes, err
}

func (s *Stories) endpointsOf(ctx context.Context, tenant string) ([]*endpoint.Endpoint, error) {
	list, err := s.endpoints.store.List(ctx, tenant, storage.Page{Limit: max(s.endpoints.maxPerTenant, maxStoryEndpoints)})
	return list.Items, err
}

// explain fills in the outcomes that have no delivery. Filters run within the tenant's share of the processor, as previews do.
func (s *Stories) explain(ctx context.Context, event LoggedEvent, outcomes []EndpointOutcome, receivedAt time.Time) error {
	explainer := routing.NewExplainer(event.Event, receivedAt, s.eventTypes.Versions)
	// A delivery by fan-out proves that the type was hidden only later.
	explainer.Hidden = event.Hidden && !slices.ContainsFunc(event.deliveries, func(d *deliverylog.Delivery) bool { return d.State.GetReplayOf() == "" })
	explainAll := func() {
		for i, o := range outcomes {
			if len(o.Deliveries) == 0 {
				outcomes[i].Explanation = explainer.Explain(o.Endpoint.Endpoint)
			}
		}
	}
	if slices.ContainsFunc(outcomes, func(o EndpointOutcome) bool {
		return len(o.Deliveries) == 0 && explainer.NeedsFilter(o.Endpoint.Endpoint)
	}) {
		waiting, cancel := context.WithTimeout(ctx, storyFilterWait)
		defer cancel()
		if s.deliveries.pace(waiting, event.Event.GetTenant(), func() { explainer.MaxSteps = storyFilterSteps; explainAll() }) == nil {
			return nil
		}
	}
	explainAll()
	return ctx.Err()
}
