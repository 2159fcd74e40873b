package admincli

import (
	"context"
	"fmt"
	"strings"

	"github.com/hookferry/hookferry/pkg/client"
)

// DeadLetterGroups shows the dead letters by cause.
func (c *Client) DeadLetterGroups(ctx context.Context) error {
	all, err := get[client.DeadLetterGroups](ctx, c, "/v1/dead-letter-groups")
	if err != nil || c.JSON {
		return err
	}
	for _, g := range all.Groups {
		printTable(c.Out, [][]string{
			{"Group", g.ID}, {"Problem", g.Problem}, {"Cause", g.Cause}, {"Topic", g.Topic},
			{"Count", formatCount(g.Count) + ", of which " + formatCount(g.Republished) + " republished"},
			{"Produced", formatTime(g.FirstAt) + " to " + formatTime(g.LastAt)}, {"Tenants", tenantsOfGroup(g)}, {"Fix", g.Fix},
		})
		fmt.Fprintln(c.Out)
	}
	if others := all.Unlisted + all.Ungrouped; others > 0 {
		fmt.Fprintf(c.Err, "Not shown: %s in further groups, or not grouped yet.\n", formatCount(others))
	} else if len(all.Groups) == 0 {
		fmt.Fprintln(c.Err, "There are no dead letters.")
	}
	return nil
}

func tenantsOfGroup(g client.DeadLetterGroup) string {
	var parts []string
	for _, share := range g.Tenants {
		parts = append(parts, share.Tenant+" ("+formatCount(share.Count)+")")
	}
	if unnamed := g.TenantCount - int64(len(g.Tenants)); unnamed > 0 {
		parts = append(parts, formatCount(unnamed)+" not named here")
	}
	return strings.Join(parts, ", ")
}
