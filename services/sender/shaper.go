package sender

import (
	"context"
	"errors"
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

// rolloutTime is how long the replicas may take to get a config file with a new payload version.
const rolloutTime = 30 * time.Minute

// shaper converts and transforms payloads, and keeps that work from taking the CPU that other tenants need. A tenant's payloads
// are made one at a time. After a costly one, the tenant's next also waits for one of half of the cores.
type shaper struct {
	versions *version.List
	cpuSlots *semaphore.Weighted

	mu sync.Mutex
	// byTenant has only the tenants with a payload that is being made, or waits.
	byTenant map[string]*tenantShaping
}

type tenantShaping struct {
	turn *semaphore.Weighted
	// users is guarded by shaper.mu, and wasCostly by turn.
	users     int
	wasCostly bool
}

func newShaper(versions *version.List) *shaper {
	return &shaper{versions: versions, cpuSlots: semaphore.NewWeighted(int64(max(tuning.Cores/2, 1))), byTenant: map[string]*tenantShaping{}}
}

// shape returns ctx's error, or one from payload.Shape.
func (s *shaper) shape(ctx context.Context, e *endpoint.Endpoint, event *hookferryv1.Event) (payload.Payload, error) {
	if !payload.MayRunExpressions(e, event) {
		return payload.Shape(s.versions, e, event)
	}
	tenant := s.join(e.Tenant)
	defer s.leave(e.Tenant, tenant)
	if err := tenant.turn.Acquire(ctx, 1); err != nil {
		return payload.Payload{}, err
	}
	defer tenant.turn.Release(1)
	if tenant.wasCostly {
		if err := s.cpuSlots.Acquire(ctx, 1); err != nil {
			return payload.Payload{}, err
		}
		defer s.cpuSlots.Release(1)
	}
	shaped, err := payload.Shape(s.versions, e, event)
	tenant.wasCostly = shaped.Steps > costlySteps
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
	if tenant.users--; tenant.users == 0 {
		delete(s.byTenant, name)
	}
}

// awaitsConfig reports whether an error may be only because this replica does not know a new version yet. No replica starts
// without an endpoint's version, but an old event's may have been removed.
func (s *shaper) awaitsConfig(e *endpoint.Endpoint, d *hookferryv1.Delivery, err error) bool {
	_, unlisted := s.versions.Resolve(e.PayloadVersion)
	arrivedAt, _ := ids.Ref.Time(d.GetEventRef())
	return errors.Is(err, version.ErrUnknown) && (unlisted != nil || time.Since(arrivedAt) < rolloutTime)
}
