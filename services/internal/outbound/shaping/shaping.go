// Package shaping shares the CPU among the tenants whose payloads are converted or transformed.
package shaping

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/payload"
	"github.com/hookferry/hookferry/services/internal/domain/version"
	"github.com/hookferry/hookferry/services/internal/platform/tuning"
)

// costlySteps is the work of a payload that takes longer to make than several deliveries take to send.
const costlySteps = 3000

// costlyTTL is how long a tenant counts as costly after such a payload, whatever its payloads cost in between.
const costlyTTL = time.Minute

// rolloutTime is how long the replicas may take to get a config file with a new payload version.
const rolloutTime = 30 * time.Minute

// Shaper converts and transforms payloads, and keeps that work from taking the CPU that other tenants need. A tenant's payloads
// are made one at a time. After a costly one, the tenant's also wait for one of half of the cores.
type Shaper struct {
	versions *version.List
	cpuSlots *semaphore.Weighted

	mu sync.Mutex
	// byTenant has the tenants with a payload that is being made or waits, and those that count as costly.
	byTenant map[string]*tenantShaping
	sweptAt  time.Time
}

type tenantShaping struct {
	turn *semaphore.Weighted
	// users is guarded by Shaper.mu. costlyAt is guarded by turn, or by Shaper.mu while there are no users.
	users    int
	costlyAt time.Time
}

func (t *tenantShaping) isCostly() bool {
	return !t.costlyAt.IsZero() && time.Since(t.costlyAt) < costlyTTL
}

// New takes the operator's payload versions, or nil.
func New(versions *version.List) *Shaper {
	return &Shaper{versions: versions, cpuSlots: semaphore.NewWeighted(int64(max(tuning.Cores/2, 1))), byTenant: map[string]*tenantShaping{}}
}

// Shape returns ctx's error, or one from payload.Shape. took includes the waits, and is 0 if there was nothing to run.
func (s *Shaper) Shape(ctx context.Context, e *endpoint.Endpoint, event *hookferryv1.Event) (shaped payload.Payload, took time.Duration, err error) {
	if !payload.MayRunExpressions(e, event) {
		shaped, err = payload.Shape(s.versions, e, event)
		return shaped, 0, err
	}
	began := time.Now()
	waitErr := s.InTurn(ctx, e.Tenant, func() int {
		shaped, err = payload.Shape(s.versions, e, event)
		return shaped.Steps
	})
	return shaped, time.Since(began), cmp.Or(waitErr, err)
}

// InTurn runs work once it is the tenant's turn, unless ctx ends first.
func (s *Shaper) InTurn(ctx context.Context, name string, work func() (steps int)) error {
	tenant := s.join(name)
	defer s.leave(name, tenant)
	if err := tenant.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer tenant.turn.Release(1)
	if tenant.isCostly() {
		if err := s.cpuSlots.Acquire(ctx, 1); err != nil {
			return err
		}
		defer s.cpuSlots.Release(1)
	}
	if work() > costlySteps {
		tenant.costlyAt = time.Now()
	}
	return nil
}

func (s *Shaper) join(name string) *tenantShaping {
	s.mu.Lock()
	defer s.mu.Unlock()
	tenant := s.byTenant[name]
	if tenant == nil {
		tenant = &tenantShaping{turn: semaphore.NewWeighted(1)}
		s.byTenant[name] = tenant
	}
	tenant.users++
	return tenant
}

func (s *Shaper) leave(name string, tenant *tenantShaping) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch tenant.users--; {
	case tenant.users > 0:
	case !tenant.isCostly():
		delete(s.byTenant, name)
	case time.Since(s.sweptAt) > costlyTTL:
		s.sweptAt = time.Now()
		maps.DeleteFunc(s.byTenant, func(_ string, t *tenantShaping) bool { return t.users == 0 && !t.isCostly() })
	}
}

// AwaitsConfig reports whether an error may be only because this replica does not know a new version yet. No replica starts
// without an endpoint's version, but an old event's may have been removed.
func (s *Shaper) AwaitsConfig(e *endpoint.Endpoint, d *hookferryv1.Delivery, err error) bool {
	_, unlisted := s.versions.Resolve(e.PayloadVersion)
	arrivedAt, _ := ids.Ref.Time(d.GetEventRef())
	return errors.Is(err, version.ErrUnknown) && (unlisted != nil || time.Since(arrivedAt) < rolloutTime)
}
