package sqllog

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// eventStepBytes is about how much one step of GrepEvents reads. A step takes some ten milliseconds, so a page can afford a few.
const eventStepBytes = 1 << 20

// eventGrep is one call of GrepEvents. It reads the table in order of ref, which is the order in which it was written.
type eventGrep struct {
	*Log
	text   deliverylog.Text
	tenant string
	// The refs from from up to before are still to be read.
	from, before string
	wanted       int
	matches      []string
}

func (l *Log) GrepEvents(
	ctx context.Context, text deliverylog.Text, filter deliverylog.EventFilter, page storage.Page, stop time.Time,
) (found storage.Scanned[*deliverylog.Event], err error) {
	g := eventGrep{Log: l, text: text, tenant: filter.Tenant, wanted: page.FetchLimit()}
	g.from, g.before = filter.Refs(page)
	for size := firstStep; g.unfinished(); {
		bytes, err := g.step(ctx, size)
		if err != nil {
			return found, fmt.Errorf("search events: %w", err)
		}
		if !time.Now().Before(stop) {
			break
		}
		size = max(1, min(4*size, maxStep, int(int64(size)*eventStepBytes/int64(bytes+1))))
	}
	if found.List, err = l.eventsAt(ctx, g.matches, page); err == nil && g.unfinished() {
		found.Next, found.StoppedEarly = g.before, len(g.matches) < page.Limit
	}
	return found, err
}

func (g *eventGrep) unfinished() bool { return g.from < g.before && len(g.matches) < g.wanted }

// step passes over size events of any tenant, because no index has them by tenant. It returns how much payload it read.
func (g *eventGrep) step(ctx context.Context, size int) (bytes int, _ error) {
	last, err := sqldb.QueryOne(ctx, g.db.Reader, sqldb.ScanValue[string],
		fmt.Sprintf(`SELECT ref FROM events WHERE ref >= $1 AND ref < $2 ORDER BY ref DESC LIMIT 1 OFFSET %d`, size-1), g.from, g.before)
	if errors.Is(err, storage.ErrNotFound) {
		last = g.from
	} else if err != nil {
		return 0, err
	}
	// Closing the rows would wait for the rest of them.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	args := sqldb.Arguments{last, g.before}
	query := `SELECT ref, data FROM events WHERE ref >= $1 AND ref < $2` + sqldb.EqualIfSet(&args, "tenant", g.tenant) + ` ORDER BY ref DESC`
	var ref, stored sql.RawBytes
	var buffer []byte
	err = sqldb.QueryEach(ctx, g.db.Reader, func(rows *sql.Rows) error {
		if err := rows.Scan(&ref, &stored); err != nil {
			return err
		}
		payload, err := decompress(stored, buffer)
		if err != nil {
			return err
		}
		if len(payload) > cap(buffer) {
			buffer = make([]byte, 0, 2*len(payload))
		}
		if len(g.matches) < g.wanted && len(payload) > 0 && g.text.In(payload) {
			g.matches = append(g.matches, string(ref))
		}
		if bytes += len(payload); bytes > readBytes {
			last = string(ref)
			cancel()
			return errTooLarge
		}
		return nil
	}, query, args...)
	if g.before = last; errors.Is(err, errTooLarge) {
		return bytes, nil
	}
	return bytes, err
}
