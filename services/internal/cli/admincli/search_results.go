package admincli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/client"
)

// withJSON is a value that keeps the API's own text, for --json.
type withJSON[T any] struct {
	value T
	raw   string
}

func (w *withJSON[T]) UnmarshalJSON(raw []byte) error {
	w.raw = string(raw)
	return json.Unmarshal(raw, &w.value)
}

type foundEvent struct {
	client.FoundEvent
	Deliveries []withJSON[client.Delivery] `json:"deliveries"`
}

type searchResults struct {
	deliveries []withJSON[client.Delivery]
	unwanted   []withJSON[foundEvent]
	letters    []withJSON[client.DeadLetter]
	// notes say what the results leave out.
	notes []string
}

func (r *searchResults) note(text string) {
	if !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}

// addDeliveriesOf adds the events' deliveries that are not listed yet, as the search of deliveries would have given them.
func (r *searchResults) addDeliveriesOf(events []withJSON[foundEvent], until time.Time, limit int) {
	listed := map[string]bool{}
	for _, d := range r.deliveries {
		listed[d.value.ID] = true
	}
	for _, e := range events {
		for _, d := range e.value.Deliveries {
			if listed[d.value.ID] || !until.IsZero() && !d.value.CreatedAt.Before(until) {
				continue
			}
			d.value.MatchedBy = e.value.MatchedBy
			d.raw = fmt.Sprintf(`%s,"matched_by":%q}`, strings.TrimSuffix(d.raw, "}"), d.value.MatchedBy)
			r.deliveries = append(r.deliveries, d)
		}
	}
	if limit > 0 && len(r.deliveries) > limit {
		r.deliveries = r.deliveries[:limit]
		r.note(limitNote(limit))
	}
}

func (c *Client) printSearch(r searchResults) {
	printFound(c, "", r.deliveries, []string{"DELIVERY", "CREATED AT", "TENANT", "TYPE", "EVENT", "STATUS", "MATCHED BY", "SEARCH KEYS"},
		func(d client.Delivery) []string {
			return []string{d.ID, formatTime(d.CreatedAt), d.Tenant, d.EventType, d.EventID, d.Status, d.MatchedBy, strings.Join(d.SearchKeys, ", ")}
		})
	printFound(c, "\nEvents that no endpoint wanted:\n", r.unwanted, []string{"EVENT", "RECEIVED AT", "TENANT", "TYPE", "MATCHED BY", "SEARCH KEYS"},
		func(e foundEvent) []string {
			return []string{e.ID, formatTime(e.ReceivedAt), e.Tenant, e.Type, e.MatchedBy, strings.Join(e.SearchKeys, ", ")}
		})
	printFound(c, "\nDead letters:\n", r.letters, []string{"DEAD LETTER", "PRODUCED AT", "MATCHED BY", "REPUBLISHED", "REASON"},
		func(d client.DeadLetter) []string {
			return []string{d.ID, formatTime(d.Timestamp), d.MatchedBy, formatTime(d.RepublishedAt), d.Reason}
		})
	for _, note := range r.notes {
		fmt.Fprintln(c.Err, note)
	}
}

func printFound[T any](c *Client, title string, found []withJSON[T], heading []string, cells func(T) []string) {
	if c.JSON {
		for _, each := range found {
			fmt.Fprintln(c.Out, each.raw)
		}
	} else if len(found) > 0 {
		fmt.Fprint(c.Out, title)
		printItems(c, found, heading, func(each withJSON[T]) []string { return cells(each.value) })
	}
}
