package admincli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/client"
)

// Tenants lists the tenants that have endpoints.
func (c *Client) Tenants(ctx context.Context, limit int) error {
	type tenant struct {
		Name      string `json:"name"`
		Endpoints int64  `json:"endpoints"`
		Disabled  int64  `json:"disabled_endpoints"`
		Paused    int64  `json:"paused_endpoints"`
	}
	tenants, err := list[tenant](ctx, c, "/v1/tenants", url.Values{}, limit)
	if err == nil {
		printItems(c, tenants, []string{"TENANT", "ENDPOINTS", "DISABLED", "PAUSED"}, func(t tenant) []string {
			return []string{t.Name, formatCount(t.Endpoints), formatCount(t.Disabled), formatCount(t.Paused)}
		})
	}
	return err
}

// EndpointQuery filters endpoints. A zero field matches all.
type EndpointQuery struct {
	Tenant, Status, PayloadVersion, Kind string
	DisabledSince                        time.Time
	// Notices asks for the endpoints that receive notices instead, which have no filters.
	Notices bool
}

// Endpoints lists endpoints across tenants.
func (c *Client) Endpoints(ctx context.Context, q EndpointQuery, limit int) error {
	query := url.Values{"tenant": {q.Tenant}, "status": {q.Status}, "disabled_since": {formatTime(q.DisabledSince)}, "payload_version": {q.PayloadVersion}, "kind": {q.Kind}}
	path := "/v1/endpoints"
	if q.Notices {
		path = "/v1/notices/endpoints"
	}
	endpoints, err := list[client.Endpoint](ctx, c, path, query, limit)
	if err == nil {
		printItems(c, endpoints, []string{"ENDPOINT", "TENANT", "STATUS", "FAILURES", "DISABLED AT", "REASON", "VERSION", "URL"}, func(e client.Endpoint) []string {
			return []string{e.ID, e.Tenant, e.Status, formatCount(e.ConsecutiveFailures), formatTime(e.DisabledAt), e.DisabledReason, e.PayloadVersion, describeDelivery(e)}
		})
	}
	return err
}

// FindEvent shows where the events with an id went. It fails if there is none.
func (c *Client) FindEvent(ctx context.Context, id, tenant string, limit int) error {
	if id = strings.TrimSpace(id); id == "" {
		return errors.New("give the event's id")
	}
	events, err := list[client.FoundEvent](ctx, c, "/v1/events", url.Values{"id": {id}, "tenant": {tenant}}, limit)
	if err == nil && len(events) == 0 {
		err = fmt.Errorf("the log has no event %s: it was never published, is still behind lag (see hookferry status), "+
			"is a dead letter (see hookferry dead-letters), or is older than the log. Only hookferry search ignores the case of an id", id)
	}
	if err != nil || c.JSON {
		return err
	}
	for i, e := range events {
		if i > 0 {
			fmt.Fprintln(c.Out)
		}
		fmt.Fprintf(c.Out, "%s for %s, received at %s\n", e.Type, e.Tenant, formatTime(e.ReceivedAt))
		if len(e.SearchKeys) > 0 {
			fmt.Fprintln(c.Out, "Search keys:", printable(strings.Join(e.SearchKeys, ", ")))
		}
		if e.PayloadVersion != "" {
			fmt.Fprintln(c.Out, "Payload version:", printable(e.PayloadVersion))
		}
		if e.PayloadRemoved {
			fmt.Fprintln(c.Out, "Its payload has been removed.")
		}
		if e.DeliveryCount == 0 {
			fmt.Fprintln(c.Out, "No endpoint matched.")
			c.explainEvent(ctx, e.Ref)
			continue
		}
		printItems(c, e.Deliveries, []string{"DELIVERY", "ENDPOINT", "STATUS", "REASON", "ATTEMPTS", "NEXT ATTEMPT", "LAST ERROR"}, func(d client.Delivery) []string {
			last := cmp.Or(d.LastAttempt, &client.Attempt{})
			return []string{d.ID, d.EndpointID, d.Status, d.Reason, formatCount(d.AttemptCount), formatTime(d.NextAttemptAt), cmp.Or(d.Error, last.Error)}
		})
		if more := e.DeliveryCount - int64(len(e.Deliveries)); more > 0 {
			fmt.Fprintf(c.Out, "and %s more\n", formatCount(more))
		}
		c.explainEvent(ctx, e.Ref)
	}
	return nil
}
