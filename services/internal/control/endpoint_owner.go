package control

import (
	"context"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// GetAcrossTenants finds an endpoint by its id alone, in any case. It may be one that receives notices, so the caller must have checked
// that the principal may see all tenants.
func (es *Endpoints) GetAcrossTenants(ctx context.Context, id string) (*Endpoint, error) {
	// This also keeps text such as NUL from the database.
	if len(ids.Endpoint.PrefixesInAnyCase(id)) == 0 {
		return nil, noEndpoint
	}
	found, err := es.store.GetMany(ctx, []string{id})
	if err == nil && len(found) == 0 {
		var spellings []string
		if spellings, err = es.store.Spellings(ctx, id); err == nil {
			found, err = es.store.GetMany(ctx, spellings)
		}
	}
	if err != nil {
		return nil, err
	}
	if len(found) != 1 {
		return nil, noEndpoint
	}
	return es.withStatus(ctx, found[0])
}
