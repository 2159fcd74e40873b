package control

import "context"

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
	names, err := s.tenantNames.all(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range names.similarTo(event.Event.GetTenant()) {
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
