package control

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

const (
	noEvent = NotFoundError("event")

	// maxStoryDeliveries leaves room for replays of an event that went to 1,000 endpoints.
	maxStoryDeliveries = 3000
	// maxRelated bounds a story's other publications, and its dead letters.
	maxRelated = 10
)

// Stories tells what became of an event, and sends it where it did not go.
type Stories struct {
	deliveries  *Deliveries
	endpoints   *Endpoints
	events      *Events
	eventTypes  *EventTypes
	deadLetters *DeadLetters
	audit       *Audit
	erasures    *controldb.Erasures
	removals    *controldb.Removals
	tenantNames *tenantNameCache
}

func newStories(c Config, ops *Operations) *Stories {
	return &Stories{
		deliveries: ops.Deliveries, endpoints: ops.Endpoints, events: ops.Events, eventTypes: ops.EventTypes, deadLetters: ops.DeadLetters,
		audit: ops.Audit, erasures: c.Store.Erasures, removals: c.Store.Removals, tenantNames: ops.tenantNames,
	}
}

// LoggedEvent is an event as the log has it, with its data unless that was removed.
type LoggedEvent struct {
	deliverylog.Publication
	// RemovedOnRequest tells a payload that someone removed from one that expired.
	RemovedOnRequest bool
	// Test is set for a test event, which goes to one endpoint and does not pass through fan-out.
	Test bool
	// Hidden says that the config file now hides the event's type from its tenant.
	Hidden bool
	// Truncated says that it has more deliveries than were read. A story then leaves out the endpoints that have none of those.
	Truncated bool

	deliveries []*deliverylog.Delivery
}

// Story is what became of an event.
type Story struct {
	LoggedEvent
	// Outcomes has each of the tenant's endpoints, and the deleted ones that have a delivery. Those that need attention come first.
	Outcomes []EndpointOutcome
	// SimilarTenants is looked for only if there are no Outcomes.
	SimilarTenants []SimilarTenant
	// Others are publications of the same id, newest first. MoreOthers says that they are not all.
	Others     []deliverylog.Publication
	MoreOthers bool
	// DeadLetters have the same tenant and event id, and are without their records.
	DeadLetters []DeadLetter
}

// Get tells the story of the event with a ref. If endpointID is set, it has the outcome of only that endpoint.
func (s *Stories) Get(ctx context.Context, ref, endpointID string) (*Story, error) {
	event, err := s.load(ctx, ref, maxStoryDeliveries)
	if err != nil {
		return nil, err
	}
	story := &Story{LoggedEvent: event}
	reads, ctx := errgroup.WithContext(ctx)
	reads.Go(func() error { return s.addRelated(ctx, story) })
	reads.Go(func() (err error) {
		if story.Outcomes, err = s.outcomes(ctx, event, endpointID); err == nil && len(story.Outcomes) == 0 && !event.Truncated {
			story.SimilarTenants, err = s.similarTenants(ctx, event)
		}
		return err
	})
	return story, reads.Wait()
}

// load treats an erased tenant's event as gone, though the log may still have it: the name may be a new tenant's by now.
func (s *Stories) load(ctx context.Context, ref string, maxDeliveries int) (LoggedEvent, error) {
	if !ids.Ref.Valid(ref) {
		return LoggedEvent{}, noEvent
	}
	history, err := s.deliveries.deliveryLog.History(ctx, ref, maxDeliveries+1)
	if err != nil {
		return LoggedEvent{}, orNotFound(err, noEvent)
	}
	e := history.Event
	publication := controldb.Publication{Tenant: e.GetTenant(), EventID: e.GetId(), Ref: ref}
	gone, err := s.removals.Check(ctx, []controldb.Publication{publication})
	if err != nil {
		return LoggedEvent{}, err
	} else if gone.Erased.Covers(e.GetTenant(), ref) {
		return LoggedEvent{}, noEvent
	}
	event := LoggedEvent{
		Publication: history.Publication, RemovedOnRequest: gone.PayloadOf(publication), deliveries: history.Deliveries,
		Truncated: len(history.Deliveries) > maxDeliveries,
		Test:      len(history.Deliveries) > 0 && history.Deliveries[0].State.GetTest(),
		Hidden:    !s.eventTypes.Catalog.Allows(e.GetTenant(), e.GetType()),
	}
	if event.RemovedOnRequest {
		event.PayloadRemoved, e.Data = true, nil
	}
	return event, nil
}

// IsNotice reports whether the event is Hookferry's own, for the operator's endpoints.
func (e LoggedEvent) IsNotice() bool { return e.Event.GetTenant() == notice.Tenant }

func (s *Stories) addRelated(ctx context.Context, story *Story) error {
	e := story.Event
	others, err := s.publications(ctx, e.GetId(), "", maxRelated+2)
	if err != nil {
		return err
	}
	others = slices.DeleteFunc(others, func(p deliverylog.Publication) bool { return p.Ref == story.Ref })
	slices.SortFunc(others, func(a, b deliverylog.Publication) int {
		return cmp.Or(b.ReceivedAt().Compare(a.ReceivedAt()), strings.Compare(a.Event.GetTenant(), b.Event.GetTenant()))
	})
	story.Others, story.MoreOthers = others[:min(len(others), maxRelated)], len(others) > maxRelated
	letters, err := s.deadLetters.store.WithEventID(ctx, e.GetTenant(), e.GetId(), maxRelated)
	if err != nil {
		return err
	}
	erased, err := s.erasures.Erased(ctx)
	for _, letter := range letters {
		if !erased.Covers(e.GetTenant(), letter.ID) {
			story.DeadLetters = append(story.DeadLetters, s.deadLetters.show(ctx, letter))
		}
	}
	return err
}

// publications leaves out those of erased tenants, as load does. An empty tenant means all.
func (s *Stories) publications(ctx context.Context, id, tenant string, limit int) ([]deliverylog.Publication, error) {
	erased, err := s.erasures.Erased(ctx)
	if err != nil {
		return nil, err
	}
	found, err := s.deliveries.deliveryLog.Publications(ctx, id, tenant, limit)
	return slices.DeleteFunc(found, func(p deliverylog.Publication) bool { return erased.Covers(p.Event.GetTenant(), p.Ref) }), err
}
