package controldb

import (
	"context"
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// A tenant has no row of its own. It exists while it has an endpoint.

// Tenant is a tenant's name and its endpoint counts.
type Tenant struct {
	Name                        string
	Endpoints, Disabled, Paused int64
}

// selectTenants counts the partners' endpoints, for a GROUP BY tenant.
var selectTenants = `SELECT tenant, count(*), count(*) FILTER (WHERE ` + endpointStatuses["disabled"] + `),
	count(*) FILTER (WHERE ` + endpointStatuses["paused"] + `) FROM endpoints WHERE ` + ofPartners

const ofPartners = `deleted_at = 0 AND tenant <> '` + notice.Tenant + `'`

var scanTenant = sqldb.ScanFields(func(t *Tenant) []any { return []any{&t.Name, &t.Endpoints, &t.Disabled, &t.Paused} })

// Tenants lists the partners' tenants by name, those after page.Before.
func (s *Endpoints) Tenants(ctx context.Context, page storage.Page) (storage.List[Tenant], error) {
	fetched, err := sqldb.QueryAll(ctx, s.db.Reader, scanTenant,
		selectTenants+` AND tenant > $1 GROUP BY tenant ORDER BY tenant LIMIT $2`, page.Before, page.FetchLimit())
	return storage.CutPage(fetched, page, func(t Tenant) string { return t.Name }), err
}

// TenantsNamed lists the partners' tenants that have one of a few names, the shortest name first.
func (s *Endpoints) TenantsNamed(ctx context.Context, names []string) ([]Tenant, error) {
	var args sqldb.Arguments
	query := selectTenants + ` AND tenant IN (` + args.BindAll(names) + `) GROUP BY tenant ORDER BY length(tenant), tenant`
	return sqldb.QueryAll(ctx, s.db.Reader, scanTenant, query, args...)
}

// TenantsWithEndpoints returns those of the names that are tenants with an endpoint.
func (s *Endpoints) TenantsWithEndpoints(ctx context.Context, names []string) (known []string, _ error) {
	for chunk := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(names))), sqldb.MaxInList) {
		var args sqldb.Arguments
		found, err := sqldb.QueryAll(ctx, s.db.Reader, sqldb.ScanValue[string],
			`SELECT DISTINCT tenant FROM endpoints WHERE deleted_at = 0 AND tenant IN (`+args.BindAll(chunk)+`)`, args...)
		if err != nil {
			return nil, err
		}
		known = append(known, found...)
	}
	return known, nil
}

// JoinedTenantNames returns the names of the first partners' tenants, separated by spaces. One text is read several times
// faster than as many rows.
func (s *Endpoints) JoinedTenantNames(ctx context.Context, limit int) (string, error) {
	return sqldb.QueryOne(ctx, s.db.Reader, sqldb.ScanValue[string], `SELECT coalesce(string_agg(tenant, ' '), '')
		FROM (SELECT DISTINCT tenant FROM endpoints WHERE `+ofPartners+` ORDER BY tenant LIMIT $1) AS named`, limit)
}
