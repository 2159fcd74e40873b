package control

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

const (
	// ErrAlreadySent says that Send made no delivery, because the endpoint has one, or is just getting one.
	ErrAlreadySent = ConflictError("the endpoint already has a delivery of this event; replay that one instead")

	errTestEvent       = ConflictError("a test event is only for the endpoint that was tested; send a new test")
	errHiddenForbidden = ForbiddenError("the event's type is hidden from its tenant, so sending it needs the scope admin")
	errHiddenType      = ConflictError("the event's type is hidden from its tenant; to send it anyway, set even_if_hidden")
)

// SendRequest names an endpoint of the event's tenant.
type SendRequest struct {
	EndpointID string
	// EvenIfHidden confirms that a type which the config file hides from the tenant is to be sent.
	EvenIfHidden bool
}

// Send gives an endpoint its first delivery of a logged event, whatever its subscription and its filter say. Like a replay,
// that delivery has the whole retry schedule and is outside the order.
func (s *Stories) Send(ctx context.Context, ref string, r SendRequest) (*deliverylog.Delivery, error) {
	event, _, err := s.CheckSend(ctx, ref, r)
	if err != nil {
		return nil, err
	}
	// A second click cancels the first one's request, whose record Kafka may take all the same.
	ctx = context.WithoutCancel(ctx)
	id, claim := ids.Delivery.New(time.Now()), ref+":"+r.EndpointID
	if !s.claim(ctx, claim) {
		return nil, ErrAlreadySent
	}
	kafka, sent := s.deliveries.kafka, delivery.NewByHand(id, r.EndpointID, ref, event.Event)
	if err := produce(ctx, kafka, kafka.Prefix.DeliveryRecord(sent.Delivery)); err != nil {
		s.release(ctx, claim)
		return nil, err
	}
	s.audit.record(ctx, sendAction(event), event.Event.GetTenant(), id)
	return &deliverylog.Delivery{State: delivery.Queued(sent.Delivery), EventRef: ref, Event: event.Event}, s.deliveries.appendToLog(ctx, sent.Entry)
}

func sendAction(event LoggedEvent) string {
	if event.Hidden {
		return "event.send_hidden"
	}
	return "event.send"
}

// CheckSend returns what Send would send and to which endpoint, or why it would refuse.
func (s *Stories) CheckSend(ctx context.Context, ref string, r SendRequest) (LoggedEvent, *Endpoint, error) {
	event, err := s.loadToSend(ctx, ref)
	if err != nil {
		return event, nil, err
	}
	e, err := s.endpoints.Get(ForNotices(ctx), event.Event.GetTenant(), r.EndpointID)
	if err != nil {
		return event, nil, err
	}
	asked := &deliverylog.Delivery{State: &hookferryv1.DeliveryState{EndpointId: e.ID}, EventRef: ref, Event: event.Event}
	switch _, err := s.deliveries.deliveryLog.Latest(ctx, asked); {
	case err == nil:
		return event, nil, ErrAlreadySent
	case !errors.Is(err, storage.ErrNotFound):
		return event, nil, err
	case event.Hidden && !principalOf(ctx).May(ScopeAdmin):
		return event, nil, errHiddenForbidden
	case event.Hidden && !r.EvenIfHidden:
		return event, nil, errHiddenType
	case e.Health.Disabled():
		return event, nil, errDisabled
	}
	if _, err := payload.Convert(s.eventTypes.Versions, e.Endpoint, event.Event); err != nil {
		return event, nil, ConflictError(fmt.Sprintf("the event cannot be converted to the endpoint's payload version: %v", err))
	}
	return event, e, nil
}

func (s *Stories) loadToSend(ctx context.Context, ref string) (LoggedEvent, error) {
	switch event, err := s.load(ctx, ref, 0); {
	case err != nil:
		return event, err
	case event.Test:
		return event, errTestEvent
	case event.PayloadRemoved:
		return event, ErrPayloadRemoved
	default:
		return event, nil
	}
}

// claim lets one of several requests at once go on, and lasts until the log shows what it did. Without Redis it lets all go on,
// because a duplicate is better than nothing sent.
func (s *Stories) claim(ctx context.Context, name string) bool {
	granted, err := s.endpoints.redis.ClaimReplays(ctx, ids.Ref.New(time.Now()), name)
	if err != nil {
		s.deliveries.log.Warn("cannot claim the sending of an event; sending it anyway", "error", err)
	}
	return err != nil || granted[0]
}

func (s *Stories) release(ctx context.Context, name string) {
	_ = s.endpoints.redis.ReleaseReplay(ctx, name) // It also expires.
}
