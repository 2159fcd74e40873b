package admincli

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/internal/platform/terminal"
)

// SearchQuery is a search of the delivery log. Only Text is required.
type SearchQuery struct {
	Text, Tenant, EndpointID, EventType string
	Statuses                            []string
	Since, Until                        time.Time
	// Deep reads all payloads even after a match by id or search key.
	Deep bool
}

// Search lists the deliveries that match. It fails if there is none. If it is interrupted, it shows what it has found.
func (c *Client) Search(ctx context.Context, q SearchQuery, limit int) error {
	query := url.Values{
		"q": {q.Text}, "endpoint_id": {q.EndpointID}, "event_type": {q.EventType}, "status": {strings.Join(q.Statuses, ",")},
		"since": {formatTime(q.Since)}, "until": {formatTime(q.Until)},
	}
	path := "/v1/deliveries"
	if q.Tenant != "" {
		path = tenantPath(q.Tenant) + "/deliveries"
	}
	line := progress{out: c.Err}
	var unreadBefore time.Time
	found, err := listWhile(ctx, c, path, query, limit, &line, func(sofar []client.Delivery, backTo time.Time) bool {
		unreadBefore = backTo
		if terminal.Is(c.Err) {
			line.print(fmt.Sprintf("%s found, and payloads read back to %s. Ctrl-C stops.", formatCount(len(sofar)), formatTime(backTo)))
		}
		return q.Deep || !slices.ContainsFunc(sofar, matchedByIndex)
	})
	if len(found) > 0 {
		printItems(c, found, []string{"DELIVERY", "CREATED AT", "TENANT", "TYPE", "EVENT", "STATUS", "MATCHED BY", "SEARCH KEYS"}, searchRow)
	}
	switch {
	case err != nil && ctx.Err() != nil && !unreadBefore.IsZero():
		// The time is rounded down, and --until is exclusive.
		return fmt.Errorf("interrupted; to go on, add --until %s", formatTime(unreadBefore.Add(time.Second)))
	case errors.Is(err, errStopped):
		fmt.Fprintf(c.Err, "These are all matches by id or search key. Add --deep to look in the payloads from before %s too.\n", formatTime(unreadBefore))
		return nil
	case err == nil && len(found) == 0:
		return errors.New("no delivery has that id, that search key, or that text in its payload; " +
			"for an event that no endpoint wanted, try hookferry find-event")
	}
	return err
}

func matchedByIndex(d client.Delivery) bool { return d.MatchedBy != "payload" }

func searchRow(d client.Delivery) []string {
	return []string{d.ID, formatTime(d.CreatedAt), d.Tenant, d.EventType, d.EventID, d.Status, d.MatchedBy, strings.Join(d.SearchKeys, ", ")}
}

func tenantPath(tenant string) string { return "/v1/tenants/" + url.PathEscape(tenant) }
