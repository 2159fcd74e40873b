package admincli

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/internal/cli/apiclient"
)

// RemovePayload removes an event's payload for good.
func (c *Client) RemovePayload(ctx context.Context, tenant, eventID string) error {
	raw, err := apiclient.Delete[json.RawMessage](ctx, c.API, tenantPath(tenant)+"/payloads?id="+url.QueryEscape(eventID))
	if err != nil {
		return err
	}
	removal, err := decode[client.PayloadRemoval](c, raw)
	if err != nil || c.JSON {
		return err
	}
	fmt.Fprintf(c.Out, "Removed the payload of %s, and the bodies of its attempts.\n", printable(eventID))
	if removal.Events > 1 {
		fmt.Fprintf(c.Out, "That id was published %s times, and this covers them all.\n", formatCount(removal.Events))
	}
	if removal.DeadLetters > 0 {
		fmt.Fprintf(c.Out, "Dead letters with that id, which have lost their record: %s\n", formatCount(removal.DeadLetters))
	}
	if removal.PendingDeliveries > 0 {
		fmt.Fprintf(c.Out, "Pending deliveries, which will still be sent with the payload: %s\n", formatCount(removal.PendingDeliveries))
	}
	return nil
}
