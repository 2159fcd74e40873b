package admincli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/pkg/client"
)

// undelivered is an event or a dead letter that a search found. It keeps its JSON, because only some events are printed.
type undelivered struct {
	client.FoundEvent
	letter client.FoundDeadLetter
	raw    string
}

func (u *undelivered) UnmarshalJSON(raw []byte) error {
	u.raw = string(raw)
	return errors.Join(json.Unmarshal(raw, &u.FoundEvent), json.Unmarshal(raw, &u.letter))
}

// searchUndelivered prints the matches that have no delivery, and returns their number. indexed says that a delivery matched by id or key.
func (c *Client) searchUndelivered(ctx context.Context, q SearchQuery, limit int, indexed bool) (int, error) {
	query := url.Values{"q": {q.Text}, "tenant": {q.Tenant}, "since": {formatTime(q.Since)}, "until": {formatTime(q.Until)}}
	silent := *c
	silent.JSON = false
	search := func(path, what string) ([]undelivered, error) {
		found, unreadBefore, err := follow(ctx, &silent, path, maps.Clone(query), limit, func(sofar []undelivered) bool {
			return q.Deep || !indexed && !slices.ContainsFunc(sofar, func(u undelivered) bool { return u.MatchedBy == "event_id" || u.MatchedBy == "search_key" })
		})
		if errors.Is(err, errStopped) {
			fmt.Fprintf(c.Err, "Add --deep to look in the %s from before %s too.\n", what, formatTime(unreadBefore))
			return found, nil
		}
		return found, err
	}
	events, err := search("/v1/events", "events without a delivery")
	events = slices.DeleteFunc(events, func(e undelivered) bool { return e.Matched || q.EventType != "" && e.Type != q.EventType })
	c.printUndelivered("Events that no endpoint wanted:", events, []string{"EVENT", "RECEIVED AT", "TENANT", "TYPE", "MATCHED BY", "SEARCH KEYS"},
		func(e undelivered) []string {
			return []string{e.ID, formatTime(e.ReceivedAt), e.Tenant, e.Type, e.MatchedBy, strings.Join(e.SearchKeys, ", ")}
		})
	if err != nil || q.EventType != "" {
		return len(events), err
	}
	letters, err := search(deadLettersPath, "dead letters")
	c.printUndelivered("Dead letters:", letters, []string{"DEAD LETTER", "PRODUCED AT", "MATCHED BY", "REPUBLISHED", "REASON"}, func(u undelivered) []string {
		return []string{u.ID, formatTime(u.letter.Timestamp), u.MatchedBy, formatTime(u.letter.RepublishedAt), u.letter.Reason}
	})
	return len(events) + len(letters), err
}

func (c *Client) printUndelivered(title string, found []undelivered, heading []string, cells func(undelivered) []string) {
	if c.JSON {
		for _, each := range found {
			fmt.Fprintln(c.Out, each.raw)
		}
	} else if len(found) > 0 {
		fmt.Fprintf(c.Out, "\n%s\n", title)
		printItems(c, found, heading, cells)
	}
}
