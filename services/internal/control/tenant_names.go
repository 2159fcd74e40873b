package control

import (
	"context"
	"strings"
	"sync/atomic"

	"github.com/hookferry/hookferry/services/internal/domain/routing"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	maxSimilarTenants = 3
	// maxTenantNames bounds the names in memory, to about 10 MB with typical ones.
	maxTenantNames = 500_000
)

// tenantNameCache keeps the names of the partners' tenants that have endpoints, until an endpoint changes. The endpoint cache has them
// too, but refreshing it would make deliveries wait for a person's read.
type tenantNameCache struct {
	store  *controldb.Endpoints
	latest atomic.Pointer[tenantNames]
}

type tenantNames struct {
	version controldb.Version
	// joined has the names in order, separated by spaces.
	joined string
}

func (c *tenantNameCache) all(ctx context.Context) (*tenantNames, error) {
	version, err := c.store.Version(ctx)
	if err != nil {
		return nil, err
	}
	if latest := c.latest.Load(); latest != nil && latest.version == version {
		return latest, nil
	}
	names := &tenantNames{version: version}
	if names.joined, err = c.store.JoinedTenantNames(ctx, maxTenantNames); err != nil {
		return nil, err
	}
	c.latest.Store(names)
	return names, nil
}

// similarTo returns the few names that tenant may be another spelling of, closest first.
func (n *tenantNames) similarTo(tenant string) []string {
	return routing.SimilarTenants(tenant, strings.SplitSeq(n.joined, " "), maxSimilarTenants)
}

// containing returns the first names that have the words, in that order and in any case.
func (n *tenantNames) containing(words []string, limit int) (found []string) {
	words = strings.Fields(strings.ToLower(strings.Join(words, " ")))
	for name := range strings.SplitSeq(n.joined, " ") {
		if len(found) < limit && hasInOrder(strings.ToLower(name), words) {
			found = append(found, name)
		}
	}
	return found
}

func hasInOrder(text string, words []string) (found bool) {
	for _, word := range words {
		if _, text, found = strings.Cut(text, word); !found {
			break
		}
	}
	return found
}
