// Package incident follows the endpoints that fail. It announces each stage to the operator and the
// partner, and brings back those whose profile says so. It goes by what is stored and not by
// messages, so a crash or a second copy can repeat a notice but never miss one.
package incident

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/letter"
	"github.com/hookferry/hookferry/services/internal/retry"
	"github.com/hookferry/hookferry/services/internal/store"
)

const (
	// Looks are frequent while there is work, to get through a wide outage, and rare otherwise, to keep idling cheap.
	busyPause, idlePause = 250 * time.Millisecond, time.Second
	// leaseTime is how long a row lies idle after its worker died or failed, and stepTime how long each step may take.
	leaseTime, stepTime = 20 * time.Second, 15 * time.Second
	// Probes and mails may hang, so together they leave workers for the notices.
	workers, probes, mails = 96, 64, 4
	// slotWait is the time until a row that found no free slot asks again.
	slotWait = time.Second
	// failingLook makes up for a sender that died before it told of a recovery.
	failingLook = time.Minute
	// stopGrace lets a mail under way be noted and its lease released, or the partner would get it again.
	stopGrace = 3 * time.Second
)

// Config is what the watcher needs.
type Config struct {
	*control.Control
	// Mail is nil if none is to be sent.
	Mail *letter.Office
}

type watcher struct {
	Config
	working, probing, mailing slots
	// revision is the catalogue's, up to which changed endpoints have been woken.
	revision int64
}

type slots chan struct{}

func (s slots) tryToTake() bool {
	select {
	case s <- struct{}{}:
		return true
	default:
		return false
	}
}

func (s slots) free() { <-s }

// Run watches until ctx ends.
func Run(ctx context.Context, config Config) error {
	w := &watcher{Config: config, working: make(slots, workers), probing: make(slots, probes), mailing: make(slots, mails)}
	finishing, stop := retry.WithGrace(ctx, stopGrace)
	defer stop()
	var running sync.WaitGroup
	defer running.Wait()
	for pause := busyPause; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
		// A database that is down is reported by all that use it, and asked again at the next look.
		due, _ := w.takeDue(finishing)
		pause = idlePause
		if len(due) > 0 || len(w.working) > 0 {
			pause = busyPause
		}
		for _, incident := range due {
			w.working <- struct{}{}
			running.Go(func() {
				defer w.working.free()
				w.attend(finishing, incident)
			})
		}
	}
}

func (w *watcher) takeDue(ctx context.Context) ([]*store.Incident, error) {
	ctx, cancel := context.WithTimeout(ctx, stepTime)
	defer cancel()
	latest, err := w.Store.CatalogRevision(ctx)
	if err != nil {
		return nil, err
	}
	if latest < w.revision {
		// The database was restored from a backup.
		w.revision = 0
	}
	if latest > w.revision {
		if err := w.Store.WakeChangedIncidents(ctx, w.revision); err != nil {
			return nil, err
		}
		w.revision = latest
	}
	now := time.Now()
	return w.Store.LeaseIncidents(ctx, now, now.Add(leaseTime), cap(w.working)-len(w.working))
}

func (w *watcher) attend(ctx context.Context, incident *store.Incident) {
	l := &look{watcher: w, Incident: incident}
	if err := l.run(ctx); err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrNotFound) {
		w.Log.Warn("cannot attend to a failing endpoint; trying again shortly", "endpoint", incident.EndpointID, "error", err)
	}
}
