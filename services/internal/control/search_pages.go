package control

import (
	"context"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
)

const (
	// scanBudget is how long one page reads payloads, and quickBudget how long a page does that must show at once.
	scanBudget, quickBudget = 2 * time.Second, 40 * time.Millisecond
	// scanCursor begins a cursor once the matches by id or key are all listed. The scan's position, if it has one, follows.
	scanCursor = "text_"
)

// Found is one page of a search: the matches by id or key, newest first, and then those by text, newest first.
type Found[T any] struct {
	storage.List[T]
	// BackTo is set if the search stopped before the page was full. Older payloads have not been read.
	BackTo time.Time
}

// StoppedEarly reports whether Next is set although the page is not full.
func (f Found[T]) StoppedEarly() bool { return !f.BackTo.IsZero() }

// pagedSearch cuts a search of deliveries, events or dead letters into pages.
type pagedSearch[T any] struct {
	query  *searchQuery
	tenant string
	kind   ids.Kind
	id     func(T) string
	// find lists the matches that an index has, and grep those by text that find does not list.
	find func(ctx context.Context, page storage.Page) (storage.List[T], error)
	grep func(ctx context.Context, page storage.Page, stop time.Time) (storage.Scanned[T], error)
	// quick reads only the newest payloads. That is a short read, so it does not queue behind other people's scans.
	quick bool
}

func checkSearchCursor(page storage.Page, kind ids.Kind) error {
	return checkCursor(storage.Page{Before: strings.TrimPrefix(page.Before, scanCursor)}, kind)
}

func (s pagedSearch[T]) read(ctx context.Context, page storage.Page) (found Found[T], err error) {
	began := time.Now()
	var scanning bool
	if page.Before, scanning = strings.CutPrefix(page.Before, scanCursor); !scanning {
		if found.List, err = s.find(ctx, page); err != nil || found.Next != "" || len(found.Items) > 0 && s.query.isOurID() {
			return found, err
		}
		page.Before = ""
	}
	if s.quick {
		return s.scan(ctx, page, found, began.Add(quickBudget))
	}
	ctx = storage.WithWorkload(ctx, storage.Searches, s.tenant)
	if len(found.Items) > 0 {
		return s.glance(ctx, page, found)
	}
	return s.scan(ctx, page, found, scanEnd(ctx))
}

// glance adds what one step of the scan finds. That keeps a search by id or key quick, and completes it in a small log. If the step
// has to wait behind other scans, glance gives it up, so as not to lose what the indexes found.
func (s pagedSearch[T]) glance(ctx context.Context, page storage.Page, found Found[T]) (Found[T], error) {
	brief, cancel := context.WithDeadline(ctx, scanEnd(ctx))
	defer cancel()
	more, err := s.scan(brief, page, found, time.Now())
	if err != nil && brief.Err() != nil {
		found.Next, found.BackTo = scanCursor, time.Now().UTC().Truncate(time.Millisecond)
		return found, nil
	}
	return more, err
}

// scan fills the page with matches by text.
func (s pagedSearch[T]) scan(ctx context.Context, page storage.Page, found Found[T], stop time.Time) (Found[T], error) {
	for len(found.Items) < page.Limit {
		// This asks for a whole page, because find may have listed any of the matches.
		scanned, err := s.grep(ctx, page, stop)
		if err != nil {
			return Found[T]{}, err
		}
		if found.Items = append(found.Items, scanned.Items...); len(found.Items) > page.Limit {
			found.List = storage.CutPage(found.Items, page, func(item T) string { return scanCursor + s.id(item) })
			return found, nil
		}
		if page.Before = scanned.Next; page.Before == "" {
			return found, nil
		}
		if len(found.Items) < page.Limit && (scanned.StoppedEarly || !time.Now().Before(stop)) {
			found.BackTo, _ = s.kind.Time(page.Before)
			break
		}
	}
	found.Next = scanCursor + page.Before
	return found, nil
}

// scanEnd leaves half of a short --max-read-time for the last step and the response.
func scanEnd(ctx context.Context) time.Time {
	budget := scanBudget
	if deadline, limited := ctx.Deadline(); limited {
		budget = min(budget, time.Until(deadline)/2)
	}
	return time.Now().Add(budget)
}
