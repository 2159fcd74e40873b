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

// search is one run of the command.
type search struct {
	SearchQuery
	searchResults
	// silent prints no item, because not all that it reads are results.
	silent Client
	limit  int
	// indexed is set once anything has matched by id or search key.
	indexed bool
}

// Search lists the deliveries that match, and then the events and dead letters that match and have no delivery. It fails if there is
// none of them. If it is interrupted, it shows what it has found.
func (c *Client) Search(ctx context.Context, q SearchQuery, limit int) error {
	if strings.TrimSpace(q.Text) == "" {
		return errors.New("give an id, a search key, or text to look for")
	}
	s := search{SearchQuery: q, silent: Client{API: c.API, Err: c.Err}, limit: limit}
	ifNothing, err := s.run(ctx)
	c.printSearch(s.searchResults)
	if err == nil && len(s.deliveries)+len(s.unwanted)+len(s.letters) == 0 {
		return errors.New(ifNothing)
	}
	return err
}

// run also returns what to say if nothing matches.
func (s *search) run(ctx context.Context) (ifNothing string, _ error) {
	const matches = " has that id, that search key, or that text in its payload"
	onlyDeliveries := s.EndpointID != "" || len(s.Statuses) > 0
	// The search of events reads the same payloads, so it can take over. It cannot filter by type, or find a later replay of an old event.
	handedOver, err := s.readDeliveries(ctx, !onlyDeliveries && s.EventType == "" && s.Since.IsZero())
	if err != nil || onlyDeliveries || slices.ContainsFunc(s.deliveries, namesNoEvent) {
		return "no delivery" + matches, err
	}
	err = s.readEvents(ctx, handedOver)
	if hasStatus(err, http.StatusForbidden) {
		if err = nil; handedOver {
			_, err = s.readDeliveries(ctx, false)
		}
		return "no delivery" + matches + "; only a key without a tenant can look for an event that no endpoint wanted", err
	}
	if err == nil && s.EventType == "" {
		s.letters, err = follow(ctx, s, deadLettersPath, s.parameters(), "dead letters", func(d client.DeadLetter) string { return d.MatchedBy }, false)
	}
	return "no delivery, event or dead letter" + matches, err
}

func namesNoEvent(d withJSON[client.Delivery]) bool {
	return d.value.MatchedBy == "id" || d.value.MatchedBy == "endpoint"
}

func (s *search) parameters() url.Values {
	return url.Values{"q": {s.Text}, "tenant": {s.Tenant}, "since": {formatTime(s.Since)}, "until": {formatTime(s.Until)}}
}

func (s *search) readDeliveries(ctx context.Context, mayHandOver bool) (handedOver bool, err error) {
	query := s.parameters()
	query.Del("tenant")
	query.Set("endpoint_id", s.EndpointID)
	query.Set("event_type", s.EventType)
	query.Set("status", strings.Join(s.Statuses, ","))
	path := Target{Tenant: s.Tenant}.scope() + "/deliveries"
	s.deliveries, err = follow(ctx, s, path, query, "payloads", func(d client.Delivery) string { return d.MatchedBy }, mayHandOver)
	if errors.Is(err, errStopped) {
		return true, nil
	}
	return false, err
}

func (s *search) readEvents(ctx context.Context, takeOver bool) error {
	events, err := follow(ctx, s, "/v1/events", s.parameters(), "events without a delivery", func(e foundEvent) string { return e.MatchedBy }, false)
	for _, e := range events {
		if !e.value.Matched && (s.EventType == "" || e.value.Type == s.EventType) {
			s.unwanted = append(s.unwanted, e)
		}
	}
	if takeOver {
		s.addDeliveriesOf(events, s.Until, s.limit)
	}
	return err
}

// follow reads a search's pages, and shows its progress. After a match by id or key, it reads no more payloads unless the search is deep.
// Otherwise, if brief is set, it returns errStopped after the first page that ran out of time.
func follow[T any](ctx context.Context, s *search, path string, query url.Values, what string, matchedBy func(T) string, brief bool) ([]withJSON[T], error) {
	var unreadBefore time.Time
	enough := func(found []withJSON[T]) bool {
		s.indexed = s.indexed || slices.ContainsFunc(found, func(item withJSON[T]) bool {
			return slices.Contains([]string{"id", "event_id", "search_key", "endpoint"}, matchedBy(item.value))
		})
		return s.indexed && !s.Deep
	}
	line := progress{out: s.silent.Err}
	found, err := listWhile(ctx, &s.silent, path, query, s.limit, &line, func(sofar []withJSON[T], backTo time.Time) bool {
		unreadBefore = backTo
		if terminal.Is(line.out) {
			line.print(fmt.Sprintf("%s found, and payloads read back to %s. Ctrl-C stops.", formatCount(len(sofar)), formatTime(backTo)))
		}
		return !enough(sofar) && !brief
	})
	switch hasEnough := enough(found); {
	case errors.Is(err, errMore):
		s.note(limitNote(s.limit))
		return found, nil
	case hasEnough && errors.Is(err, errStopped):
		s.note(fmt.Sprintf("Add --deep to look in the %s from before %s too.", what, formatTime(unreadBefore)))
		return found, nil
	case err != nil && ctx.Err() != nil && !unreadBefore.IsZero():
		// The time is rounded down, and --until is exclusive.
		return found, fmt.Errorf("interrupted; to go on, add --until %s", formatTime(unreadBefore.Add(time.Second)))
	}
	return found, err
}
