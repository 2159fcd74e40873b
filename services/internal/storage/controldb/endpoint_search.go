package controldb

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// endpointStatuses has the condition for each status that the API shows.
var endpointStatuses = map[string]string{
	"":         "TRUE",
	"enabled":  "disabled_reason = '' AND paused_at = 0",
	"paused":   "disabled_reason = '' AND paused_at > 0",
	"disabled": "disabled_reason <> ''",
}

// EndpointFilter selects among the endpoints of all tenants. A zero field matches everything.
type EndpointFilter struct {
	Tenant, ExceptTenant string
	// Status is enabled, paused or disabled.
	Status string
	// DisabledSince is inclusive and DisabledUntil exclusive.
	DisabledSince, DisabledUntil time.Time
	// OnlyAutomatic selects the endpoints that were disabled automatically, by their profile's rules.
	OnlyAutomatic bool
	// OldestVersion is the PayloadVersion of the endpoints that name none.
	PayloadVersion, OldestVersion string
	Kind                          *endpoint.Kind
}

// Search lists endpoints across tenants.
func (s *Endpoints) Search(ctx context.Context, filter EndpointFilter, page storage.Page) (storage.List[*endpoint.Endpoint], error) {
	var args sqldb.Arguments
	query := selectEndpoints + `WHERE deleted_at = 0 AND id < ` + args.Bind(page.UpperBound()) +
		` AND ` + endpointStatuses[filter.Status] + sqldb.EqualIfSet(&args, "tenant", filter.Tenant)
	if filter.ExceptTenant != "" {
		query += ` AND tenant <> ` + args.Bind(filter.ExceptTenant)
	}
	if !filter.DisabledSince.IsZero() {
		query += ` AND disabled_reason <> '' AND disabled_at >= ` + args.Bind(filter.DisabledSince.UnixMilli())
	}
	if !filter.DisabledUntil.IsZero() {
		query += ` AND disabled_at < ` + args.Bind(filter.DisabledUntil.UnixMilli())
	}
	if filter.OnlyAutomatic {
		query += ` AND disabled_reason IN (` + args.BindAll([]string{string(endpoint.TooManyFailures), string(endpoint.DisablingStatus)}) + `)`
	}
	if filter.PayloadVersion != "" {
		query += ` AND coalesce(nullif(payload_version, ''), ` + args.Bind(filter.OldestVersion) + `) = ` + args.Bind(filter.PayloadVersion)
	}
	if filter.Kind != nil {
		query += ` AND coalesce(kind, 0) = ` + args.Bind(int16(*filter.Kind))
	}
	query += ` ORDER BY id DESC LIMIT ` + args.Bind(page.FetchLimit())
	fetched, err := sqldb.QueryAll(ctx, s.db.Reader, scanEndpoint, query, args...)
	return storage.CutPage(fetched, page, func(e *endpoint.Endpoint) string { return e.ID }), err
}

// WithExternalID lists, by tenant, the partners' endpoints that have an external id. An empty tenant means all.
func (s *Endpoints) WithExternalID(ctx context.Context, externalID, tenant string, limit int) ([]*endpoint.Endpoint, error) {
	args := sqldb.Arguments{externalID, notice.Tenant, limit}
	query := selectEndpoints + `WHERE external_id = $1 AND external_id <> '' AND deleted_at = 0 AND tenant <> $2` +
		sqldb.EqualIfSet(&args, "tenant", tenant) + ` ORDER BY tenant LIMIT $3`
	return sqldb.QueryAll(ctx, s.db.Reader, scanEndpoint, query, args...)
}

// Stopped lists up to limit endpoints that are disabled or paused, from the one that stopped last.
func (s *Endpoints) Stopped(ctx context.Context, limit int) ([]*endpoint.Endpoint, error) {
	// The condition and the order are those of the index endpoints_stopped.
	return sqldb.QueryAll(ctx, s.db.Reader, scanEndpoint, selectEndpoints+`WHERE deleted_at = 0 AND (disabled_reason <> '' OR paused_at > 0)
		ORDER BY (CASE WHEN disabled_at > paused_at THEN disabled_at ELSE paused_at END) DESC LIMIT $1`, limit)
}
