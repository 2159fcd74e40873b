package admincli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/internal/cli/apiclient"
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

// Search lists the deliveries that match, and then the events and dead letters that match and have no delivery. It fails if there is
// none of them. If it is interrupted, it shows what it has found.
func (c *Client) Search(ctx context.Context, q SearchQuery, limit int) error {
	deliveries, err := c.searchDeliveries(ctx, q, limit)
	if err != nil || slices.ContainsFunc(deliveries, namesNoEvent) {
		return err
	}
	nothing := errors.New("no delivery has that id, that search key, or that text in its payload")
	others := 0
	if q.EndpointID == "" && len(q.Statuses) == 0 {
		others, err = c.searchUndelivered(ctx, q, limit, slices.ContainsFunc(deliveries, matchedByIndex))
		// A key that is bound to a tenant may read only deliveries.
		if refusal, ok := errors.AsType[*apiclient.Refusal](err); ok && refusal.Status == http.StatusForbidden {
			nothing, err = fmt.Errorf("%w; only a key without a tenant can look for an event that no endpoint wanted", nothing), nil
		} else {
			nothing = errors.New("no delivery, event or dead letter has that id, that search key, or that text in its payload")
		}
	}
	if err == nil && len(deliveries)+others == 0 {
		return nothing
	}
	return err
}

func namesNoEvent(d client.Delivery) bool { return d.MatchedBy == "id" || d.MatchedBy == "endpoint" }

func (c *Client) searchDeliveries(ctx context.Context, q SearchQuery, limit int) ([]client.Delivery, error) {
	query := url.Values{
		"q": {q.Text}, "endpoint_id": {q.EndpointID}, "event_type": {q.EventType}, "status": {strings.Join(q.Statuses, ",")},
		"since": {formatTime(q.Since)}, "until": {formatTime(q.Until)},
	}
	path := "/v1/deliveries"
	if q.Tenant != "" {
		path = tenantPath(q.Tenant) + "/deliveries"
	}
	found, unreadBefore, err := follow(ctx, c, path, query, limit, func(sofar []client.Delivery) bool {
		return q.Deep || !slices.ContainsFunc(sofar, matchedByIndex)
	})
	if len(found) > 0 {
		printItems(c, found, []string{"DELIVERY", "CREATED AT", "TENANT", "TYPE", "EVENT", "STATUS", "MATCHED BY", "SEARCH KEYS"}, searchRow)
	}
	if errors.Is(err, errStopped) {
		fmt.Fprintf(c.Err, "These are all matches by id or search key. Add --deep to look in the payloads from before %s too.\n", formatTime(unreadBefore))
		return found, nil
	}
	return found, err
}

// follow reads a search's pages while goOn agrees, and shows its progress. Payloads from before unreadBefore may not have been read.
func follow[T any](
	ctx context.Context, c *Client, path string, query url.Values, limit int, goOn func(sofar []T) bool,
) (found []T, unreadBefore time.Time, err error) {
	line := progress{out: c.Err}
	found, err = listWhile(ctx, c, path, query, limit, &line, func(sofar []T, backTo time.Time) bool {
		unreadBefore = backTo
		if terminal.Is(c.Err) {
			line.print(fmt.Sprintf("%s found, and payloads read back to %s. Ctrl-C stops.", formatCount(len(sofar)), formatTime(backTo)))
		}
		return goOn(sofar)
	})
	if err != nil && ctx.Err() != nil && !unreadBefore.IsZero() {
		// The time is rounded down, and --until is exclusive.
		err = fmt.Errorf("interrupted; to go on, add --until %s", formatTime(unreadBefore.Add(time.Second)))
	}
	return found, unreadBefore, err
}

func matchedByIndex(d client.Delivery) bool { return d.MatchedBy != "payload" }

func searchRow(d client.Delivery) []string {
	return []string{d.ID, formatTime(d.CreatedAt), d.Tenant, d.EventType, d.EventID, d.Status, d.MatchedBy, strings.Join(d.SearchKeys, ", ")}
}

func tenantPath(tenant string) string { return "/v1/tenants/" + url.PathEscape(tenant) }
