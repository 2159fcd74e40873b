// Package incident follows the endpoints that fail. It announces each stage to the operator and the
// partner, and brings back those whose profile says so. It goes by what is stored and not by
// messages, so a crash or a second copy can repeat a notice but never miss one.
package incident

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/jobs/lease"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/outbound/mail"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
	"github.com/hookferry/hookferry/services/internal/storage/vault"
)

const (
	pollInterval, pollTimeout = time.Second, 15 * time.Second
	// leaseTime is how long a row lies idle after its worker died or failed.
	leaseTime = 20 * time.Second
	// sendTimeout bounds the sending of a notice, and is what a mail gets beyond the mail server's own limit.
	sendTimeout = 15 * time.Second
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
	Kafka      *kafka.Writer
	Redis      *redis.Store
	Incidents  *controldb.Incidents
	Endpoints  *controldb.Endpoints
	Vault      *vault.Vault
	Profiles   *profile.Set
	Deliveries *control.Deliveries
	Recoveries *control.Recoveries
	// MaxEndpoints is the limit for one tenant.
	MaxEndpoints int
	Log          *slog.Logger
	// Mail is nil if none is to be sent.
	Mail *mail.Sender
}

type watcher struct {
	Config
	probing, mailing slots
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
	w := &watcher{Config: config, probing: make(slots, probes), mailing: make(slots, mails)}
	runner := &lease.Runner[*controldb.Incident]{
		Duration: leaseTime, PollInterval: pollInterval, MaxRunning: workers, StopGrace: stopGrace,
		Idle: w.due, Acquire: w.Incidents.Acquire, Renew: w.Incidents.Renew, Work: w.attend,
	}
	runner.Run(ctx)
	return nil
}

// due first wakes the endpoints that have changed.
func (w *watcher) due(ctx context.Context, now time.Time, limit int) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, pollTimeout)
	defer cancel()
	latest, err := w.Endpoints.Revision(ctx)
	if err != nil {
		return nil, err
	}
	if latest < w.revision {
		// The database was restored from a backup.
		w.revision = 0
	}
	if latest > w.revision {
		if err := w.Incidents.WakeChanged(ctx, w.revision); err != nil {
			return nil, err
		}
		w.revision = latest
	}
	return w.Incidents.Due(ctx, now, limit)
}

func (w *watcher) attend(ctx context.Context, incident *controldb.Incident, worker string) {
	l := &look{watcher: w, Incident: incident, worker: worker}
	if err := l.run(ctx); err != nil && ctx.Err() == nil && !errors.Is(err, storage.ErrNotFound) {
		w.Log.Warn("cannot attend to a failing endpoint; trying again shortly", "endpoint", incident.EndpointID, "error", err)
	}
}
