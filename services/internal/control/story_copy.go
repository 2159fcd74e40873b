package control

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/routing"
)

const (
	// ErrAlreadyCopied says that Copy published nothing, because the tenant has the event, or is just getting it.
	ErrAlreadyCopied = ConflictError("that tenant already has an event with this id and type")

	errCopyForbidden = ForbiddenError("publishing an event for another tenant needs the scope admin")
)

// CopyPlan is what Copy would publish, and who would get it.
type CopyPlan struct {
	Original LoggedEvent
	// Copy is the event under the other tenant. It has no ref yet.
	Copy LoggedEvent
	// Receivers are the endpoints that would get the copy, and Undecided those whose filter could not be run in time.
	Receivers, Undecided []*Endpoint
	// Others counts the tenant's other endpoints.
	Others int
}

// Copy publishes a logged event again for another tenant, with the same id and data. The copy is that tenant's own event: it passes
// through fan-out, and stays if the original is erased or its payload is removed.
func (s *Stories) Copy(ctx context.Context, ref, tenant string) (*hookferryv1.Event, error) {
	_, copied, _, err := s.checkCopy(ctx, ref, tenant)
	if err != nil {
		return nil, err
	}
	ctx = context.WithoutCancel(ctx)
	// The claim stops a double click, and the receipt a later repeat while fan-out is behind.
	name := sha256.New()
	fmt.Fprintf(name, "copy %s %s", ref, tenant)
	once := &receipt{name: digest(name), fingerprint: ref}
	if earlier, _ := s.events.redis.Receipt(ctx, once.name); earlier != "" || !s.claim(ctx, once.name) {
		return nil, ErrAlreadyCopied
	}
	if err := s.events.produceOnce(ctx, once, []*kgo.Record{s.events.kafka.EventRecord(copied.Event)}); err != nil {
		s.release(ctx, once.name)
		return nil, err
	}
	s.audit.record(ctx, "event.copy", tenant, copied.Event.GetId())
	return copied.Event, nil
}

// PlanCopy returns what Copy would do, or why it would refuse.
func (s *Stories) PlanCopy(ctx context.Context, ref, tenant string) (plan CopyPlan, err error) {
	var outcomes []EndpointOutcome
	if plan.Original, plan.Copy, outcomes, err = s.checkCopy(ctx, ref, tenant); err != nil {
		return plan, err
	}
	err = s.explain(ctx, plan.Copy, outcomes, time.Now())
	for _, o := range outcomes {
		switch {
		case !plan.Copy.Hidden && o.BySettings == routing.Unknown:
			plan.Receivers = append(plan.Receivers, o.Endpoint)
		case !plan.Copy.Hidden && o.BySettings == routing.FilterNotRun:
			plan.Undecided = append(plan.Undecided, o.Endpoint)
		default:
			plan.Others++
		}
	}
	return plan, err
}

// checkCopy also returns an empty outcome for each of the tenant's endpoints.
func (s *Stories) checkCopy(ctx context.Context, ref, tenant string) (original, copied LoggedEvent, outcomes []EndpointOutcome, err error) {
	if !principalOf(ctx).May(ScopeAdmin) {
		return original, copied, nil, errCopyForbidden
	}
	if err = checkTenant(tenant); err == nil {
		original, err = s.loadToSend(ctx, ref)
	}
	if err == nil {
		copied, err = s.newCopy(ctx, original, tenant)
	}
	if err != nil {
		return original, copied, nil, err
	}
	stored, err := s.endpointsOf(ctx, tenant)
	if err == nil && len(stored) == 0 {
		err = invalidf("tenant", "%s has no endpoints, so nobody would get the event", tenant)
	}
	for _, e := range stored {
		outcomes = append(outcomes, EndpointOutcome{EndpointID: e.ID, Endpoint: s.endpoints.newView(ctx, e, health.State{})})
	}
	return original, copied, outcomes, err
}

func (s *Stories) newCopy(ctx context.Context, original LoggedEvent, tenant string) (copied LoggedEvent, _ error) {
	switch ref, err := s.copyOf(ctx, original, tenant); {
	case original.IsNotice():
		return copied, ConflictError("a notice is only for the operator, and cannot be published for a tenant")
	case tenant == original.Event.GetTenant():
		return copied, invalidf("tenant", "is the event's own tenant; send the event to one of its endpoints instead")
	case err != nil:
		return copied, err
	case ref != "":
		return copied, ErrAlreadyCopied
	}
	copied.Event, copied.Hidden = event.CopyFor(tenant, original.Event), !s.eventTypes.Catalog.Allows(tenant, original.Event.GetType())
	// The events topic takes no forwarded headers.
	copied.Event.ForwardedHeaders = nil
	// A limit, a version or a schema may have changed since, and the copy would become a dead letter.
	if _, err := s.deadLetters.read(s.events.kafka.EventRecord(copied.Event)); err != nil {
		return copied, ConflictError(fmt.Sprintf("the event can no longer be published: %v", err))
	}
	return copied, nil
}
