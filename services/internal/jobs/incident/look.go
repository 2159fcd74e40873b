package incident

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// look is one visit to one endpoint.
type look struct {
	*watcher
	*controldb.Incident
	worker   string
	endpoint *endpoint.Endpoint
	rules    *profile.Profile
	health   health.State
	// next is when to look again, or zero for when the endpoint changes.
	next time.Time
}

func (l *look) run(ctx context.Context) error {
	if err := l.read(ctx); errors.Is(err, storage.ErrNotFound) && l.endpoint == nil {
		return l.Incidents.Delete(ctx, l.EndpointID)
	} else if err != nil {
		return err
	}
	// Notices come first: the partner's server or the mail server may hang.
	for _, part := range []func(context.Context) error{l.announce, l.mail, l.heal} {
		if err := part(ctx); err != nil {
			return err
		}
	}
	if l.Stage == controldb.Failing {
		l.lookAgainAt(time.Now().Add(failingLook))
	}
	return l.Incidents.Release(ctx, l.Incident, l.worker, l.next)
}

// step saves what came before it, which also proves that the row is still this worker's, and then does work.
func (l *look) step(ctx context.Context, work func(context.Context) error) error {
	if err := l.Incidents.Save(ctx, l.Incident, l.worker); err != nil {
		return err
	}
	return work(ctx)
}

// read fails without Redis, whose silence must not pass for a recovery.
func (l *look) read(ctx context.Context) error {
	e, err := l.Endpoints.GetAny(ctx, l.EndpointID)
	if err != nil || e.Deleted() {
		return cmp.Or(err, storage.ErrNotFound)
	}
	l.endpoint, l.rules = e, l.Profiles.Resolve(e.Profile)
	states, err := l.Redis.Read(ctx, e.ID)
	if err == nil {
		l.health = states[0].With(e.Switch)
	}
	return err
}

func (l *look) lookAgainAt(at time.Time) {
	if l.next.IsZero() || at.Before(l.next) {
		l.next = at
	}
}
