package admincli

import (
	"context"
	"fmt"
	"net/url"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/internal/cli/apiclient"
)

// EndpointProblems lists the endpoints that have a problem, worst first. An empty kind or tenant means all.
func (c *Client) EndpointProblems(ctx context.Context, tenant, kind string, limit int) error {
	query := url.Values{"tenant": {tenant}, "kind": {kind}}
	problems, err := list[client.EndpointProblem](ctx, c, "/v1/endpoint-problems", query, limit)
	if err != nil {
		return err
	}
	printItems(c, problems, []string{"ENDPOINT", "TENANT", "PROBLEM", "FAULT", "SINCE", "FAILURES", "WAITING", "REASON"}, func(p client.EndpointProblem) []string {
		return []string{p.EndpointID, p.Tenant, p.Kind, p.Fault, formatTime(p.Since), formatCount(p.ConsecutiveFailures), formatCount(p.Waiting), p.Cause}
	})
	// list has left the empty filters out of the query, and keeps only the items of each page.
	query.Set("limit", "1")
	page, err := apiclient.Get[struct{ Incomplete bool }](ctx, c.API, "/v1/endpoint-problems?"+query.Encode())
	if page.Incomplete {
		fmt.Fprintln(c.Err, "Some endpoints may be missing: a backend is down (see hookferry status), or too many have problems (try --tenant).")
	}
	return err
}
