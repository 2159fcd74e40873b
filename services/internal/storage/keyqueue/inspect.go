package keyqueue

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Entry is a row without its payload, so that many fit in memory. Its Record is nil.
type Entry struct {
	Row
	// Delivery is the record, with the row's attempt. It is nil if the record is damaged.
	Delivery *hookferryv1.Delivery
}

// InOrder is false for a row that has a key to itself.
func (r Row) InOrder() bool { return r.KeyID != r.DeliveryID }

func scanEntry(rows *sql.Rows) (Entry, error) {
	row, err := scanRow(rows)
	return entryOf(row), err
}

func entryOf(row Row) Entry {
	entry := Entry{Row: row}
	entry.Record = nil
	if d, damaged := topics.DecodeDelivery(row.Record); damaged == nil {
		row.Update(d)
		d.Event.Data, entry.Delivery = nil, d
	}
	return entry
}

// Find returns, by id, those of the deliveries that are queued. It leaves out their records.
func (s *Store) Find(ctx context.Context, deliveryIDs []string) (map[string]Row, error) {
	found := map[string]Row{}
	err := eachIn(ctx, s.db.Reader, `SELECT `+placeColumns+`, NULL FROM queued_deliveries WHERE delivery_id IN`, deliveryIDs, ``, scanRow, func(row Row) { found[row.DeliveryID] = row })
	return found, err
}

// Get returns a delivery's row with its record, or storage.ErrNotFound.
func (s *Store) Get(ctx context.Context, deliveryID string) (Row, error) {
	return sqldb.QueryOne(ctx, s.db.Reader, scanRow, `SELECT `+rowColumns+` FROM queued_deliveries WHERE delivery_id = $1`, deliveryID)
}

// EachDeliveryID calls visit with the id of every queued delivery.
func (s *Store) EachDeliveryID(ctx context.Context, visit func(deliveryID string)) error {
	return sqldb.QueryEach(ctx, s.db.Reader, func(rows *sql.Rows) error {
		id, err := sqldb.ScanValue[string](rows)
		visit(id)
		return err
	}, `SELECT delivery_id FROM queued_deliveries`)
}

// Line is the rows of one key.
type Line struct {
	First Entry
	Size  int64
}

// LinesOf returns, by id, those of the keys that have rows.
func (s *Store) LinesOf(ctx context.Context, keyIDs []string) (lines map[string]Line, err error) {
	if len(keyIDs) == 0 {
		return nil, nil
	}
	err = s.read(ctx, func(db sqldb.Querier) error {
		lines, err = linesOf(ctx, db, keyIDs)
		return err
	})
	return lines, err
}

func linesOf(ctx context.Context, db sqldb.Querier, keyIDs []string) (map[string]Line, error) {
	lines := map[string]Line{}
	var firstIDs []string
	type head struct {
		keyID      string
		size       int64
		deliveryID sql.NullString
	}
	err := eachIn(ctx, db, `SELECT key_id, size, (SELECT delivery_id FROM queued_deliveries d WHERE d.key_id = k.key_id ORDER BY d.position LIMIT 1)
		FROM queued_keys k WHERE key_id IN`, keyIDs, ``, sqldb.ScanFields(func(h *head) []any { return []any{&h.keyID, &h.size, &h.deliveryID} }),
		func(h head) { lines[h.keyID], firstIDs = Line{Size: h.size}, append(firstIDs, h.deliveryID.String) })
	if err != nil {
		return nil, err
	}
	// A key whose first row has just gone is left out.
	whole := make(map[string]Line, len(lines))
	err = eachIn(ctx, db, `SELECT `+rowColumns+` FROM queued_deliveries WHERE delivery_id IN`, firstIDs, ``, scanEntry,
		func(first Entry) { whole[first.KeyID] = Line{first, lines[first.KeyID].Size} })
	return whole, err
}

// ErrBadCursor says that a page's cursor did not come from Lines.
var ErrBadCursor = errors.New("not a cursor of a queue's keys")

const cursorFormat = "%d_%d"

// Lines lists an endpoint's keys. Those that are due last come first, which puts the ones that wait for a retry on the first page.
func (s *Store) Lines(ctx context.Context, endpointID string, page storage.Page) (list storage.List[Line], err error) {
	type place struct {
		keyID           string
		dueAt, position int64
	}
	before := place{dueAt: math.MaxInt64}
	if page.Before != "" {
		if _, err := fmt.Sscanf(page.Before+"\n", cursorFormat+"\n", &before.dueAt, &before.position); err != nil {
			return list, ErrBadCursor
		}
	}
	places, err := readAll(ctx, s, sqldb.ScanFields(func(p *place) []any { return []any{&p.keyID, &p.dueAt, &p.position} }),
		`SELECT key_id, due_at, position FROM queued_keys WHERE endpoint_id = $1 AND (due_at, position) < ($2, $3)
		ORDER BY due_at DESC, position DESC LIMIT $4`, endpointID, before.dueAt, before.position, page.Limit+1)
	if err != nil {
		return list, err
	}
	if len(places) > page.Limit {
		places = places[:page.Limit]
		last := places[len(places)-1]
		list.Next = fmt.Sprintf(cursorFormat, last.dueAt, last.position)
	}
	keyIDs := make([]string, len(places))
	for i, p := range places {
		keyIDs[i] = p.keyID
	}
	lines, err := s.LinesOf(ctx, keyIDs)
	for _, id := range keyIDs {
		if line, remains := lines[id]; remains {
			list.Items = append(list.Items, line)
		}
	}
	return list, err
}
