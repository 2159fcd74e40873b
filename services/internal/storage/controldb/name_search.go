package controldb

import (
	"context"
	"fmt"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

var likeEscaper = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// TenantsNamed lists the partners' tenants whose names have the words, in that order and in any case. Of many, it returns the first by
// name, and the one whose whole name the words are. The shortest name comes first.
func (s *Endpoints) TenantsNamed(ctx context.Context, words []string, limit int) ([]Tenant, error) {
	pattern, whole := "%", strings.Join(words, "")
	for _, word := range words {
		pattern += likeEscaper.Replace(strings.ToLower(word)) + "%"
	}
	scan := sqldb.ScanFields(func(t *Tenant) []any { return []any{&t.Name, &t.Endpoints, &t.Disabled, &t.Paused} })
	// The innermost query reads nothing but the index of tenants.
	query := fmt.Sprintf(`SELECT tenant, count(*), count(*) FILTER (WHERE %s), count(*) FILTER (WHERE %s)
		FROM endpoints WHERE deleted_at = 0 AND tenant <> $1 AND tenant IN (SELECT tenant FROM (
			SELECT DISTINCT tenant FROM endpoints WHERE deleted_at = 0 AND lower(tenant) LIKE $2 ESCAPE '\' AND tenant <> $1 ORDER BY tenant LIMIT %[3]d
		) AS named UNION ALL VALUES ($3), ($4), ($5)) GROUP BY tenant ORDER BY length(tenant), tenant LIMIT %[3]d`,
		endpointStatuses["disabled"], endpointStatuses["paused"], limit)
	return sqldb.QueryAll(ctx, s.db.Reader, scan, query, notice.Tenant, pattern, whole, strings.ToLower(whole), strings.ToUpper(whole))
}

// WithExternalID lists, by tenant, the partners' endpoints that have an external id. An empty tenant means all.
func (s *Endpoints) WithExternalID(ctx context.Context, externalID, tenant string, limit int) ([]*endpoint.Endpoint, error) {
	args := sqldb.Arguments{externalID, notice.Tenant, limit}
	query := selectEndpoints + `WHERE external_id = $1 AND external_id <> '' AND deleted_at = 0 AND tenant <> $2` +
		sqldb.EqualIfSet(&args, "tenant", tenant) + ` ORDER BY tenant LIMIT $3`
	return sqldb.QueryAll(ctx, s.db.Reader, scanEndpoint, query, args...)
}
