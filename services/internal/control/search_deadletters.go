package control

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// lettersPerStep is how many dead letters a search reads between two looks at the clock.
const lettersPerStep = 100

// DeadLetterHit is a dead letter that a search found.
type DeadLetterHit struct {
	DeadLetter
	By Match
	// Names is what the principal can read of the letter's event.
	Names topics.DeadEvent
}

// DeadLettersFound is one page of a search of the dead letters.
type DeadLettersFound struct {
	Found[DeadLetterHit]
	// PassedWithheld is set if the search came across a record that the principal may not read, whether or not it would have matched.
	PassedWithheld bool
}

// DeadLetters finds dead letters by their event's id, their record's key, or text in the record or the reason. It looks only at what the
// principal is shown, or it would test guesses at the rest.
func (s *Search) DeadLetters(ctx context.Context, typed string, filter controldb.DeadLetterFilter, page storage.Page) (DeadLettersFound, error) {
	return s.findDeadLetters(ctx, typed, filter, page, false)
}

func (s *Search) findDeadLetters(
	ctx context.Context, typed string, filter controldb.DeadLetterFilter, page storage.Page, quick bool,
) (found DeadLettersFound, _ error) {
	q, err := parseQuery(typed)
	if err := cmp.Or(err, checkOptionalTenant(filter.Tenant), checkOptionalGroup(filter.Group), checkText("reason", filter.Reason, maxReason),
		checkSearchCursor(page, ids.Ref)); err != nil {
		return found, err
	}
	// Were the store to match the reason, what is masked in it would decide where a page ends.
	search := &letterSearch{searchQuery: q, letters: s.deadLetters, filter: filter, reason: filter.Reason}
	search.filter.Reason = ""
	if search.erased, err = s.erasures.Erased(ctx); err != nil {
		return found, err
	}
	found.Found, err = pagedSearch[DeadLetterHit]{
		query: &q, tenant: filter.Tenant, kind: ids.Ref, id: idOfLetterHit, find: search.find, grep: search.grep, quick: quick,
	}.read(ctx, page)
	found.PassedWithheld = search.passedWithheld
	return found, err
}

func idOfLetterHit(hit DeadLetterHit) string { return hit.ID }

type letterSearch struct {
	searchQuery
	letters        *DeadLetters
	filter         controldb.DeadLetterFilter
	reason         string
	erased         controldb.Erased
	passedWithheld bool
}

// find reads on until it has one match more than the page holds, so that its cursor says nothing of the ids that are hidden.
func (s *letterSearch) find(ctx context.Context, page storage.Page) (list storage.List[DeadLetterHit], _ error) {
	filter := s.filter
	for _, term := range s.terms {
		filter.EventIDs = append(filter.EventIDs, deliverylog.EventIDs(term)...)
	}
	for next := (storage.Page{Before: page.Before, Limit: page.FetchLimit()}); ; {
		stored, err := s.letters.store.List(ctx, filter, next)
		if err != nil {
			return list, err
		}
		for _, letter := range stored.Items {
			hit, whole, err := s.look(ctx, letter)
			if err != nil {
				return list, err
			}
			if s.identify(ctx, &hit, whole) && (seesCredentials(ctx) || s.spells(hit.Names.ID)) {
				hit.By = MatchEventID
				list.Items = append(list.Items, hit)
			}
		}
		if next.Before = stored.Next; next.Before == "" || len(list.Items) > page.Limit {
			return storage.CutPage(list.Items, page, idOfLetterHit), nil
		}
	}
}

func (s *letterSearch) grep(ctx context.Context, page storage.Page, stop time.Time) (found storage.Scanned[DeadLetterHit], _ error) {
	stored, err := s.letters.store.List(ctx, s.filter, storage.Page{Before: page.Before, Limit: lettersPerStep})
	if err != nil {
		return found, err
	}
	found.Next = stored.Next
	for i, letter := range stored.Items {
		hit, whole, err := s.look(ctx, letter)
		if err != nil {
			return found, err
		}
		s.passedWithheld = s.passedWithheld || hit.Withheld && !hit.PayloadRemoved
		if hit.By = s.match(hit, whole); hit.By != "" && s.identify(ctx, &hit, whole) && !s.spells(hit.Names.ID) {
			found.Items = append(found.Items, hit)
		}
		// Large records are read one by one, which may take long.
		if letter.Truncated && !hit.Withheld && i < len(stored.Items)-1 && !time.Now().Before(stop) {
			found.Next = letter.ID
			break
		}
	}
	return found, nil
}

// look returns a listed letter as it is shown, and also as it is stored, with all of its record if that is shown.
func (s *letterSearch) look(ctx context.Context, listed controldb.DeadLetter) (hit DeadLetterHit, whole controldb.DeadLetter, err error) {
	if hit.DeadLetter = s.letters.show(ctx, listed); !listed.Truncated || hit.Withheld {
		return hit, listed, nil
	}
	if whole, err = s.letters.store.Get(ctx, listed.ID); errors.Is(err, storage.ErrNotFound) {
		return hit, listed, nil
	}
	return hit, whole, err
}

// match says where a letter has the query, or is empty.
func (s *letterSearch) match(shown DeadLetterHit, whole controldb.DeadLetter) Match {
	isKey := func(term string) bool { return deliverylog.FoldKey(term) == deliverylog.FoldKey(string(shown.Key)) }
	switch {
	case shown.PayloadRemoved:
		return ""
	case slices.ContainsFunc(s.terms, isKey):
		return MatchRecordKey
	case !shown.Withheld && s.text.In(whole.Value):
		return MatchPayload
	case s.text.In([]byte(shown.Reason)):
		return MatchReason
	}
	return ""
}

// identify sets the hit's Names. It returns false if the letter's tenants are all erased, or if it lacks the filter's reason.
func (s *letterSearch) identify(ctx context.Context, hit *DeadLetterHit, whole controldb.DeadLetter) bool {
	held := whole.Event()
	if hit.Names = held; !seesCredentials(ctx) {
		// Where a header names the event, a name in the value is not the event's.
		var shown topics.DeadEvent
		if !hit.Withheld {
			shown = topics.DeadLetter{Value: whole.Value}.Event()
		}
		hit.Names = topics.DeadEvent{Tenants: shown.Tenants, ID: ifSame(shown.ID, held.ID), Type: ifSame(shown.Type, held.Type)}
	}
	isKept := func(tenant string) bool { return !s.erased.Covers(tenant, hit.ID) }
	hit.Names.Tenants = slices.DeleteFunc(slices.Clone(hit.Names.Tenants), func(tenant string) bool {
		return !isKept(tenant) || !slices.Contains(held.Tenants, tenant)
	})
	return (len(held.Tenants) == 0 || slices.ContainsFunc(held.Tenants, isKept)) && strings.Contains(hit.Reason, s.reason)
}

func ifSame(a, b string) string {
	if a != b {
		return ""
	}
	return a
}
