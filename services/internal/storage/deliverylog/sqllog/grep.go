package sqllog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// A step of Grep lists some deliveries, and then reads their payloads. Steps start small, since a common text soon fills a
// page.
const (
	firstStep = 128
	maxStep   = 8192
	// readBytes is about how much is read between two looks at the clock.
	readBytes = 16 << 20
	// maxVerdicts is how many events are remembered from one step to the next, so that one with many deliveries is read once.
	maxVerdicts = 4 * maxStep
)

var errTooLarge = errors.New("the payloads are far larger than those before")

// grep is one call of Grep.
type grep struct {
	*Log
	text   deliverylog.Text
	filter deliverylog.Filter
	// verdicts says, by ref, whether a payload has the text.
	verdicts map[string]bool
	// meanBytes is the mean size of the payloads that were read last.
	meanBytes int
}

// candidate is a delivery whose payload is to be read. Its ref is empty if the filter rejects it.
type candidate struct{ id, ref string }

func (l *Log) Grep(
	ctx context.Context, text deliverylog.Text, filter deliverylog.Filter, page storage.Page, stop time.Time,
) (result deliverylog.Grepped, _ error) {
	ctx = storage.WithWorkload(ctx, storage.Searches, filter.Tenant)
	g := grep{Log: l, text: text, filter: filter, verdicts: map[string]bool{}}
	var reading sync.WaitGroup
	defer reading.Wait()
	before, size := page.UpperBound(), firstStep
	for next := g.listLater(ctx, before, size); ; {
		listed := next()
		if listed.err != nil {
			return result, fmt.Errorf("search deliveries: %w", listed.err)
		}
		step := listed.step
		if listed.more && len(step) > 0 {
			if next = g.listLater(ctx, step[len(step)-1].id, min(4*size, maxStep)); size > firstStep {
				// The database lists the next step while this one's payloads are decompressed.
				ahead := next
				reading.Go(func() { ahead() })
			}
		}
		for size = min(4*size, maxStep); len(step) > 0; {
			judged, err := g.readPayloads(ctx, step)
			if err != nil {
				return result, fmt.Errorf("read payloads: %w", err)
			}
			if result.Items, err = g.addMatches(ctx, result.Items, step[:judged], page.Limit); err != nil {
				return result, err
			}
			before, step = step[judged-1].id, step[judged:]
			if len(result.Items) > 0 && len(result.Items) == page.Limit {
				result.Next = result.Items[page.Limit-1].State.GetId()
				return result, nil
			}
			if (listed.more || len(step) > 0) && !time.Now().Before(stop) {
				result.Next, result.StoppedEarly = before, true
				return result, nil
			}
		}
		if !listed.more {
			return result, nil
		}
		if len(listed.step) == 0 {
			// All of the step's deliveries changed while it was listed.
			next = g.listLater(ctx, before, size)
		}
	}
}

// listing is the result of candidates.
type listing struct {
	step []candidate
	more bool
	err  error
}

// listLater returns a function that lists a step when it is first called.
func (g *grep) listLater(ctx context.Context, before string, size int) func() listing {
	return sync.OnceValue(func() (l listing) {
		l.step, l.more, l.err = g.candidates(ctx, before, size)
		return l
	})
}

// candidates returns the next deliveries, newest first, and whether older ones may follow.
func (g *grep) candidates(ctx context.Context, before string, size int) (step []candidate, more bool, err error) {
	scan := sqldb.ScanFields(func(c *candidate) []any { return []any{&c.id, &c.ref} })
	var args sqldb.Arguments
	if g.filter.Tenant == "" {
		// The filter is not in the WHERE clause, where it could make one step read the whole log.
		query := fmt.Sprintf(`SELECT d.id, CASE WHEN %s THEN d.event_ref ELSE '' END FROM deliveries d WHERE %s ORDER BY d.id DESC LIMIT %d`,
			passes(g.filter, &args), inPeriod(g.filter, &args, "d.id", "", before), size)
		step, err = sqldb.QueryAll(ctx, g.db.Reader, scan, query, args...)
		return step, len(step) == size, err
	}
	plan, err := g.planSearch(ctx, g.filter)
	if err != nil {
		return nil, false, err
	}
	// The indexes alone say where the step ends. Only then are rows read, because a merge reads more than it returns.
	query := g.mergeQuery(g.filter, &args, "", before, plan, newestFirst, size+1) + fmt.Sprintf(" LIMIT 1 OFFSET %d", size)
	after, err := sqldb.QueryOne(ctx, g.db.Reader, sqldb.ScanValue[string], query, args...)
	if err != nil && !errors.Is(err, storage.ErrNotFound) {
		return nil, false, err
	}
	args = nil
	query = `SELECT d.id, d.event_ref ` + g.fromRanges(rangesOf(g.filter, &args, after, before, plan), "d.id, d.event_ref")
	step, err = sqldb.QueryAll(ctx, g.db.Reader, scan, query, args...)
	slices.SortFunc(step, func(a, b candidate) int { return strings.Compare(b.id, a.id) })
	return step, after != "", err
}

// readPayloads returns how many of the first candidates have a verdict. It judges at least one, and reads about readBytes.
func (g *grep) readPayloads(ctx context.Context, step []candidate) (judged int, _ error) {
	if len(g.verdicts) > maxVerdicts {
		clear(g.verdicts)
	}
	// A payload that is not yet read is taken to be as large as the last ones.
	unread := make([]string, 0, min(len(step), max(1, readBytes/(g.meanBytes+1))))
	for ; judged < len(step) && len(unread) < cap(unread); judged++ {
		if ref := step[judged].ref; ref != "" {
			if _, known := g.verdicts[ref]; !known {
				g.verdicts[ref], unread = false, append(unread, ref)
			}
		}
	}
	shares, err := g.readShares(ctx, unread)
	if err != nil {
		return 0, err
	}
	read, bytes := 0, 0
	for _, s := range shares {
		for _, ref := range s.matches {
			g.verdicts[ref] = true
		}
		for _, ref := range s.refs[s.read:] {
			delete(g.verdicts, ref)
		}
		read, bytes = read+s.read, bytes+s.bytes
	}
	if read > 0 {
		g.meanBytes = bytes / read
	}
	if read == len(unread) {
		return judged, nil
	}
	return slices.IndexFunc(step, func(c candidate) bool {
		_, known := g.verdicts[c.ref]
		return c.ref != "" && !known
	}), nil
}

// share is the payloads that one query reads.
type share struct {
	refs, matches []string
	// read is less than len(refs) if the payloads were far larger than expected.
	read, bytes int
}

// readShares reads many payloads in two halves at once. Within one query, the server and this process often wait for each other.
func (g *grep) readShares(ctx context.Context, refs []string) ([]*share, error) {
	shares := []*share{{refs: refs}}
	if half := len(refs) / 2; half >= firstStep {
		shares = []*share{{refs: refs[:half]}, {refs: refs[half:]}}
	}
	readers, ctx := errgroup.WithContext(ctx)
	for _, s := range shares {
		readers.Go(func() error { return g.readShare(ctx, s, 4*readBytes/len(shares)) })
	}
	return shares, readers.Wait()
}

func (g *grep) readShare(ctx context.Context, s *share, maxBytes int) error {
	// Closing the rows would wait for the rest of them.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	text := g.text.Clone()
	err := g.eachPayload(ctx, s.refs, func(payload []byte) error {
		if len(payload) > 0 && text.In(payload) {
			s.matches = append(s.matches, s.refs[s.read])
		}
		if s.read, s.bytes = s.read+1, s.bytes+len(payload); s.bytes > maxBytes && s.read < len(s.refs) {
			cancel()
			return errTooLarge
		}
		return nil
	})
	if errors.Is(err, errTooLarge) {
		return nil
	}
	return err
}

// addMatches appends the candidates that have the text, until there are limit items.
func (g *grep) addMatches(ctx context.Context, items []*deliverylog.Delivery, judged []candidate, limit int) (_ []*deliverylog.Delivery, err error) {
	var matches []string
	for _, c := range judged {
		if g.verdicts[c.ref] {
			matches = append(matches, c.id)
		}
	}
	if g.filter.Missed {
		if matches, err = g.keepMissed(ctx, matches); err != nil {
			return nil, err
		}
	}
	for len(matches) > 0 && len(items) < limit {
		count := min(len(matches), limit-len(items), sqldb.MaxInList)
		complete, err := g.GetMany(ctx, matches[:count])
		if err != nil {
			return nil, fmt.Errorf("read deliveries: %w", err)
		}
		items, matches = append(items, complete...), matches[count:]
	}
	return items, nil
}
