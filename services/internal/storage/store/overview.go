package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

// Tenant is a name that has endpoints.
type Tenant struct {
	Name                        string
	Endpoints, Disabled, Paused int64
}

// endpointStatuses has the condition for each status that the API shows.
var endpointStatuses = map[string]string{
	"":         "TRUE",
	"enabled":  "disabled_reason = '' AND paused_at = 0",
	"paused":   "disabled_reason = '' AND paused_at > 0",
	"disabled": "disabled_reason <> ''",
}

// Tenants lists tenants by name, those after page.Before.
func (s *Store) Tenants(ctx context.Context, page Page) (List[Tenant], error) {
	scan := func(rows *sql.Rows) (t Tenant, err error) {
		err = rows.Scan(&t.Name, &t.Endpoints, &t.Disabled, &t.Paused)
		return t, err
	}
	fetched, err := queryAll(ctx, s.reader, scan, `SELECT tenant, count(*),
			count(*) FILTER (WHERE `+endpointStatuses["disabled"]+`), count(*) FILTER (WHERE `+endpointStatuses["paused"]+`)
		FROM endpoints WHERE deleted_at = 0 AND tenant > $1 GROUP BY tenant ORDER BY tenant LIMIT $2`, page.Before, page.fetch())
	return cutPage(fetched, page, func(t Tenant) string { return t.Name }), err
}

// EndpointFilter picks among the endpoints of all tenants. Zero fields pick all.
type EndpointFilter struct {
	Tenant string
	// Status is enabled, paused or disabled.
	Status string
	// DisabledSince is inclusive and DisabledUntil exclusive.
	DisabledSince, DisabledUntil time.Time
	// ByRules picks those that their profile's rules disabled, and no person.
	ByRules bool
}

// AllEndpoints lists endpoints across tenants.
func (s *Store) AllEndpoints(ctx context.Context, filter EndpointFilter, page Page) (List[*endpoint.Endpoint], error) {
	var args arguments
	query := selectEndpoints + `WHERE deleted_at = 0 AND id < ` + args.bind(page.before()) +
		` AND ` + endpointStatuses[filter.Status] + equalIfSet(&args, "tenant", filter.Tenant)
	if !filter.DisabledSince.IsZero() {
		query += ` AND disabled_reason <> '' AND disabled_at >= ` + args.bind(filter.DisabledSince.UnixMilli())
	}
	if !filter.DisabledUntil.IsZero() {
		query += ` AND disabled_at < ` + args.bind(filter.DisabledUntil.UnixMilli())
	}
	if filter.ByRules {
		query += ` AND disabled_reason IN (` + args.bindAll([]string{string(endpoint.TooManyFailures), string(endpoint.DisablingStatus)}) + `)`
	}
	query += ` ORDER BY id DESC LIMIT ` + args.bind(page.fetch())
	fetched, err := queryAll(ctx, s.reader, scanEndpoint, query, args...)
	return cutPage(fetched, page, func(e *endpoint.Endpoint) string { return e.ID }), err
}

// LoggedEvent is one arrival of an event, without its data.
type LoggedEvent struct {
	Ref, ID, Tenant, Type string
	OccurredAt            time.Time
	DeliveryCount         int64
	// Deliveries are the newest.
	Deliveries []*Delivery
}

// EventsByID lists the arrivals under a producer's id, of one tenant or all.
func (s *Store) EventsByID(ctx context.Context, id, tenant string, page Page) (List[*LoggedEvent], error) {
	scan := func(rows *sql.Rows) (*LoggedEvent, error) {
		e, occurredAt := &LoggedEvent{ID: id}, ""
		err := rows.Scan(&e.Ref, &e.Tenant, &e.Type, &occurredAt, &e.DeliveryCount)
		if err == nil {
			e.OccurredAt, err = time.Parse(time.RFC3339Nano, occurredAt)
		}
		return e, err
	}
	var args arguments
	// The concatenations keep planners on the index of ids.
	query := `SELECT ref, tenant, event_type, occurred_at, (SELECT count(*) FROM deliveries WHERE event_ref = ref) FROM events
		WHERE event_id = ` + args.bind(id) + equalIfSet(&args, "tenant", tenant) +
		` AND ref || '' < ` + args.bind(page.before()) + ` ORDER BY ref || '' DESC LIMIT ` + args.bind(page.fetch())
	fetched, err := queryAll(ctx, s.reader, scan, query, args...)
	list := cutPage(fetched, page, func(e *LoggedEvent) string { return e.Ref })
	for _, e := range list.Items {
		if err == nil {
			e.Deliveries, err = queryAll(ctx, s.reader, scanDelivery,
				selectDeliveries+`AND d.event_ref = $1 ORDER BY d.id || '' DESC LIMIT $2`, e.Ref, deliveriesPerEvent)
		}
	}
	return list, err
}

// deliveriesPerEvent bounds a page of events that each went to a thousand endpoints.
const deliveriesPerEvent = 250
