package control

import (
	"context"
	"strings"
	"sync/atomic"

	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/domain/routing"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	maxSimilarTenants = 3
	// maxTenantNames bounds the names in memory, to about 10 MB with typical ones.
	maxTenantNames = 500_000
)

// SimilarTenant has endpoints, and a name that the event's tenant may be another spelling of.
type SimilarTenant struct {
	Name string
	// EventRef is that of an event with the same id and type that the tenant has, or empty.
	EventRef string
}

func (s *Stories) similarTenants(ctx context.Context, event LoggedEvent) (similar []SimilarTenant, _ error) {
	if event.IsNotice() {
		return nil, nil
	}
	names, err := s.tenantNames.joined(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range routing.SimilarTenants(event.Event.GetTenant(), strings.FieldsSeq(names), maxSimilarTenants) {
		if name == notice.Tenant {
			continue
		}
		ref, err := s.copyOf(ctx, event, name)
		if err != nil {
			return nil, err
		}
		similar = append(similar, SimilarTenant{Name: name, EventRef: ref})
	}
	return similar, nil
}

// copyOf returns the ref of a tenant's event that has the same id and type, or "".
func (s *Stories) copyOf(ctx context.Context, event LoggedEvent, tenant string) (string, error) {
	publications, err := s.publications(ctx, event.Event.GetId(), tenant, maxRelated)
	for _, p := range publications {
		if p.Event.GetType() == event.Event.GetType() {
			return p.Ref, nil
		}
	}
	return "", err
}

// tenantNames keeps the names of the tenants that have endpoints, until an endpoint changes. The endpoint cache has them too, but
// refreshing it would make deliveries wait for a person's read.
type tenantNames struct {
	store  *controldb.Endpoints
	latest atomic.Pointer[namesAt]
}

type namesAt struct {
	version controldb.Version
	joined  string
}

// joined separates the names by spaces.
func (n *tenantNames) joined(ctx context.Context) (string, error) {
	version, err := n.store.Version(ctx)
	if err != nil {
		return "", err
	}
	if latest := n.latest.Load(); latest != nil && latest.version == version {
		return latest.joined, nil
	}
	joined, err := n.store.JoinedTenantNames(ctx, maxTenantNames)
	if err == nil {
		n.latest.Store(&namesAt{version, joined})
	}
	return joined, err
}
