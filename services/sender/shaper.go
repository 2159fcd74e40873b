package sender

import (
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

// costlyMemory is how long a tenant counts as costly after such a payload, whatever its payloads cost in between.
const costlyMemory = time.Minute

// rolloutTime is how long the replicas may take to get a config file with a new payload version.
const rolloutTime = 30 * time.Minute

// shaper converts and transforms payloads, and keeps that work from taking the CPU that other tenants need. A tenant's payloads
// are made one at a time. After a costly one, the tenant's also wait for one of half of the cores.
type shaper struct {
	versions *version.List
	cpuSlots *semaphore.Weighted

	mu sync.Mutex
	// byTenant has the tenants with a payload that is being made or waits, and those that count as costly.
	byTenant map[string]*tenantShaping
	sweptAt  time.Time
}

type tenantShaping struct {
	turn *semaphore.Weighted
	// users is guarded by shaper.mu. costlyAt is guarded by turn, or by shaper.mu while there are no users.
	users    int
	costlyAt time.Time
}

func (t *tenantShaping) isCostly() bool {
	return !t.costlyAt.IsZero() && time.Since(t.costlyAt) < costlyMemory
}

func newShaper(versions *version.List) *shaper {
	return &shaper{versions: versions, cpuSlots: semaphore.NewWeighted(int64(max(tuning.Cores/2, 1))), byTenant: map[string]*tenantShaping{}}
}

// shape returns ctx's error, or one from payload.Shape. took includes the waits, and is 0 if there was nothing to run.
func (s *shaper) shape(ctx context.Context, e *endpoint.Endpoint, event *hookferryv1.Event) (shaped payload.Payload, took time.Duration, err error) {
	if !payload.MayRunExpressions(e, event) {
		shaped, err = payload.Shape(s.versions, e, event)
		return shaped, 0, err
	}
	began := time.Now()
	shaped, err = s.shapeInTurn(ctx, e, event)
	return shaped, time.Since(began), err
}

func (s *shaper) shapeInTurn(ctx context.Context, e *endpoint.Endpoint, event *hookferryv1.Event) (payload.Payload, error) {
	tenant := s.join(e.Tenant)
	defer s.leave(e.Tenant, tenant)
	if err := tenant.turn.Acquire(ctx, 1); err != nil {
		return payload.Payload{}, err
	}
	defer tenant.turn.Release(1)
	if tenant.isCostly() {
		if err := s.cpuSlots.Acquire(ctx, 1); err != nil {
			return payload.Payload{}, err
		}
		defer s.cpuSlots.Release(1)
	}
	shaped, err := payload.Shape(s.versions, e, event)
	if shaped.Steps > costlySteps {
		tenant.costlyAt = time.Now()
	}
	return shaped, err
}

func (s *shaper) join(name string) *tenantShaping {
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

func (s *shaper) leave(name string, tenant *tenantShaping) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch tenant.users--; {
	case tenant.users > 0:
	case !tenant.isCostly():
		delete(s.byTenant, name)
	case time.Since(s.sweptAt) > costlyMemory:
		s.sweptAt = time.Now()
		maps.DeleteFunc(s.byTenant, func(_ string, t *tenantShaping) bool { return t.users == 0 && !t.isCostly() })
	}
}

// awaitsConfig reports whether an error may be only because this replica does not know a new version yet. No replica starts
// without an endpoint's version, but an old event's may have been removed.
func (s *shaper) awaitsConfig(e *endpoint.Endpoint, d *hookferryv1.Delivery, err error) bool {
	_, unlisted := s.versions.Resolve(e.PayloadVersion)
	arrivedAt, _ := ids.Ref.Time(d.GetEventRef())
	return errors.Is(err, version.ErrUnknown) && (unlisted != nil || time.Since(arrivedAt) < rolloutTime)
}
