package admincli

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/internal/cli/apiclient"
)

// explainEvent prints why the endpoints that have no delivery of an event did not get it. A failure is only reported, because the
// deliveries are still worth reading.
func (c *Client) explainEvent(ctx context.Context, ref string) {
	story, err := apiclient.Get[client.EventStory](ctx, c.API, "/v1/publications/"+url.PathEscape(ref))
	if err != nil {
		fmt.Fprintln(c.Err, "Cannot tell why other endpoints did not get it:", printable(err.Error()))
		return
	}
	if len(story.Endpoints) == 0 {
		fmt.Fprintln(c.Out, noEndpointsText(story))
	}
	for _, outcome := range story.Endpoints {
		why := outcome.NotSent
		if why == nil {
			continue
		}
		fmt.Fprintf(c.Out, "Not sent to %s: %s\n", outcome.EndpointID, printable(why.Reason))
		switch why.Cause {
		case "not_subscribed":
			fmt.Fprintln(c.Out, "  Subscribed to:", printable(strings.Join(why.EventTypes, ", ")))
		case "filtered_out", "filter_not_run":
			fmt.Fprintln(c.Out, "  Filter:", printable(strings.ReplaceAll(why.Filter, "\n", " ")))
		}
	}
}

func noEndpointsText(story client.EventStory) string {
	text := fmt.Sprintf("The tenant %s has no endpoints.", story.Tenant)
	var names []string
	for _, similar := range story.SimilarTenants {
		names = append(names, similar.Name)
	}
	if len(names) > 0 {
		text += " It may be another spelling of " + strings.Join(names, " or ") + "."
	}
	return text
}
