package admincli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/internal/cli/apiclient"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
)

// Target names an endpoint or a delivery. Without a Tenant, it is looked up across tenants.
type Target struct{ ID, Tenant string }

// targetEndpoint is an endpoint that a Target has led to.
type targetEndpoint struct {
	client.Endpoint
	// owner is the start of its routes.
	owner string
	// arguments name it in a command that is suggested.
	arguments string
}

func (e targetEndpoint) path() string { return e.owner + "/endpoints/" + e.ID }

func (e targetEndpoint) String() string {
	if e.Tenant == notice.Tenant {
		return e.ID + " (for notices)"
	}
	return e.ID + " of " + e.Tenant
}

func tenantPath(tenant string) string { return "/v1/tenants/" + url.PathEscape(tenant) }

// ownerPath is for a tenant that the API has named. A tenant that a user has named never leads to the notices.
func ownerPath(tenant string) string {
	if tenant == notice.Tenant {
		return "/v1/notices"
	}
	return tenantPath(tenant)
}

// scope is the start of the routes that look for the target.
func (t Target) scope() string {
	if t.Tenant == "" {
		return "/v1"
	}
	return tenantPath(t.Tenant)
}

func (c *Client) lookUpEndpoint(ctx context.Context, t Target) (targetEndpoint, error) {
	id, err := parseID(t.ID, ids.Endpoint)
	if err != nil {
		return targetEndpoint{}, err
	}
	e, err := apiclient.Get[client.Endpoint](ctx, c.API, t.scope()+"/endpoints/"+url.PathEscape(id))
	if refusal, ok := errors.AsType[*apiclient.Refusal](err); ok && refusal.Cause == "no such endpoint" {
		return targetEndpoint{}, fmt.Errorf("there is no endpoint %s%s: it was deleted, or the id is mistyped; hookferry endpoints lists them", id, t.ofTenant())
	}
	found := targetEndpoint{Endpoint: e, owner: ownerPath(e.Tenant), arguments: e.ID}
	if t.Tenant != "" {
		found.arguments += " --tenant=" + t.Tenant
	}
	return found, t.explain(err)
}

// errNoDelivery is about one id, so a command may go on with its others.
var errNoDelivery = errors.New("the log has no such delivery")

func (c *Client) lookUpDelivery(ctx context.Context, t Target) (client.Delivery, error) {
	id, err := parseID(t.ID, ids.Delivery)
	if err != nil {
		return client.Delivery{}, err
	}
	// A match by id is on the first page.
	page, err := apiclient.Get[struct{ Items []client.Delivery }](ctx, c.API, t.scope()+"/deliveries?q="+url.QueryEscape(id))
	if err != nil {
		return client.Delivery{}, t.explain(err)
	}
	for _, d := range page.Items {
		if d.MatchedBy == "id" {
			return d, nil
		}
	}
	return client.Delivery{}, fmt.Errorf("%w%s: the id is mistyped, or older than the log; hookferry search finds deliveries", errNoDelivery, t.ofTenant())
}

func (t Target) ofTenant() string {
	if t.Tenant == "" {
		return ""
	}
	return " of the tenant " + t.Tenant
}

// explain adds the remedy for a key that may not look across tenants.
func (t Target) explain(err error) error {
	if t.Tenant == "" && hasStatus(err, http.StatusForbidden) {
		return fmt.Errorf("%w; a key that has a tenant needs --tenant", err)
	}
	return err
}

func hasStatus(err error, status int) bool {
	refusal, ok := errors.AsType[*apiclient.Refusal](err)
	return ok && refusal.Status == status
}

// postAction is apiclient.Post for a request that changes something, and so may have worked although no response came.
func postAction[In any](ctx context.Context, c *Client, path string, body In) (json.RawMessage, error) {
	raw, err := apiclient.Post[json.RawMessage](ctx, c.API, path, body)
	if err != nil && ctx.Err() != nil {
		return nil, errors.New("interrupted before the API answered; the request may have taken effect")
	}
	return raw, err
}

// advice is where sentences go that a program which reads the JSON has no use for.
func (c *Client) advice() io.Writer {
	if c.JSON {
		return c.Err
	}
	return c.Out
}

// idKinds says, for an id that is given in the wrong place, what it is and how to get the right one.
var idKinds = map[ids.Kind]struct{ name, source string }{
	ids.Endpoint: {"an endpoint's id", "hookferry endpoints and hookferry find-event show them"},
	ids.Delivery: {"a delivery's id", "hookferry search finds them by an order's number or an event's id"},
}

// parseID drops the blanks and punctuation that come along when an id is copied from a ticket. The API ignores its case.
func parseID(typed string, kind ids.Kind) (string, error) {
	id := strings.Trim(typed, " \t\r\n\u00a0\u200b.,;:\"'`")
	if len(kind.PrefixesInAnyCase(id)) == 0 {
		return "", fmt.Errorf("%q is not %s, which is %s and 27 letters and digits; %s", typed, idKinds[kind].name, kind, idKinds[kind].source)
	}
	return id, nil
}
