package controldb

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// DeadLetters stores a copy of the dead topic.
type DeadLetters struct {
	db       *sqldb.DB
	removals *Removals
}

// listedRecordBytes is how much of each record List returns, so that a page fits in memory.
const listedRecordBytes = 64 << 10

// DeadLetter is a dead letter with the id that it is stored under.
type DeadLetter struct {
	ID string
	topics.DeadLetter
	RepublishedAt time.Time
	// PayloadRemoved is true if the record was removed or has expired, so that it cannot be republished.
	PayloadRemoved bool
}

type deadLetterRow struct {
	DeadLetter
	headers string
	held    topics.DeadEvent
}

// rowsOf leaves out the letters whose tenants are all erased, and empties those whose payload is kept for none of the others.
func (s *DeadLetters) rowsOf(ctx context.Context, letters []topics.DeadLetter) (rows []deadLetterRow, _ error) {
	held := make([]topics.DeadEvent, len(letters))
	for i, letter := range letters {
		held[i] = letter.Event()
	}
	gone, err := s.checkRemovals(ctx, held...)
	if err != nil {
		return nil, err
	}
	for i, letter := range letters {
		stored, event := DeadLetter{ID: letter.ID(), DeadLetter: letter}, held[i]
		event.Tenants = slices.DeleteFunc(event.Tenants, func(tenant string) bool { return gone.Erased.Covers(tenant, stored.ID) })
		if len(event.Tenants) == 0 && len(held[i].Tenants) > 0 {
			continue
		}
		if stored.PayloadRemoved = gone.forAll(event, stored.ID); stored.PayloadRemoved {
			stored.DeadLetter = letter.WithoutPayload()
		}
		headers, err := json.Marshal(stored.Headers)
		if err != nil {
			return nil, fmt.Errorf("encode a dead letter's headers: %w", err)
		}
		rows = append(rows, deadLetterRow{stored, string(headers), event})
	}
	return rows, nil
}

// Add stores each letter once, however often it is given.
func (s *DeadLetters) Add(ctx context.Context, letters []topics.DeadLetter) error {
	rows, err := s.rowsOf(ctx, letters)
	if err != nil {
		return err
	}
	type row = deadLetterRow
	rows = sqldb.OnePerKey(rows, func(a, b row) int { return cmp.Compare(a.ID, b.ID) }, nil)
	return s.db.Insert(ctx, sqldb.Insertion{Table: "dead_letters", OnConflict: "DO NOTHING", Columns: []sqldb.Column{
		sqldb.ColumnOf("id", rows, func(r row) string { return r.ID }),
		sqldb.ColumnOf("tenant", rows, func(r row) string { return tenantColumn(r.held.Tenants) }),
		sqldb.ColumnOf("tenants", rows, func(r row) string { return tenantsColumn(r.held.Tenants) }),
		sqldb.ColumnOf("event_ref", rows, func(r row) string { return r.held.Ref }),
		sqldb.ColumnOf("event_id", rows, func(r row) string { return r.held.ID }),
		sqldb.ColumnOf("event_type", rows, func(r row) string { return r.held.Type }),
		sqldb.ColumnOf("payload_removed", rows, func(r row) int64 { return sqldb.ToFlag(r.PayloadRemoved) }),
		sqldb.ColumnOf("reason", rows, func(r row) string { return sqldb.Storable(r.Reason) }),
		sqldb.ColumnOf("source_topic", rows, func(r row) string { return sqldb.Storable(r.Topic) }),
		sqldb.ColumnOf("source_partition", rows, func(r row) int64 { return int64(r.Partition) }),
		sqldb.ColumnOf("source_offset", rows, func(r row) int64 { return r.Offset }),
		sqldb.ColumnOf("truncated", rows, func(r row) int64 { return sqldb.ToFlag(r.Truncated || r.PayloadRemoved) }),
		sqldb.ColumnOf("record_headers", rows, func(r row) string { return r.headers }),
		sqldb.ColumnOf("record_key", rows, func(r row) []byte { return r.Key }),
		sqldb.ColumnOf("record_value", rows, func(r row) []byte { return r.Value }),
	}})
}

// $1 is how much of the record to read.
const selectDeadLetters = `SELECT id, reason, source_topic, source_partition, source_offset, record_headers, record_key,
	substr(record_value, 1, $1), truncated > payload_removed OR coalesce(length(record_value), 0) > $1, republished_at, payload_removed
	FROM dead_letters `

func scanDeadLetter(rows *sql.Rows) (letter DeadLetter, err error) {
	var headers []byte
	err = rows.Scan(&letter.ID, &letter.Reason, &letter.Topic, &letter.Partition, &letter.Offset, &headers, &letter.Key,
		&letter.Value, &letter.Truncated, sqldb.Millis(&letter.RepublishedAt), &letter.PayloadRemoved)
	if err != nil {
		return letter, err
	}
	letter.Timestamp, _ = ids.Ref.Time(letter.ID)
	err = json.Unmarshal(headers, &letter.Headers)
	return letter, err
}

// DeadLetterFilter selects dead letters. A zero field matches everything.
type DeadLetterFilter struct {
	ID, Tenant string
	// EventIDs also match the ids that they were converted to.
	EventIDs []string
	// Reason is text that the reason contains.
	Reason string
	// Since is inclusive and Until exclusive. They go by the record's own timestamp.
	Since, Until   time.Time
	NotRepublished bool
}

// List lists dead letters, with the start of each record.
func (s *DeadLetters) List(ctx context.Context, filter DeadLetterFilter, page storage.Page) (storage.List[DeadLetter], error) {
	args, before := sqldb.Arguments{listedRecordBytes}, page.UpperBound()
	if !filter.Until.IsZero() {
		before = min(before, ids.Ref.Floor(filter.Until))
	}
	query := selectDeadLetters + `WHERE id >= ` + args.Bind(ids.Ref.Floor(filter.Since)) + ` AND id < ` + args.Bind(before) +
		sqldb.EqualIfSet(&args, "id", filter.ID) + withEventIDs(&args, filter.EventIDs)
	if filter.Tenant != "" {
		tenant := args.Bind(filter.Tenant)
		query += ` AND (tenant = ` + tenant + ` OR ` + listHas(tenant) + `)`
	}
	if filter.Reason != "" {
		// Unlike LIKE, this needs no escaping and is case-sensitive in both dialects.
		query += ` AND replace(reason, ` + args.Bind(filter.Reason) + `, '') <> reason`
	}
	if filter.NotRepublished {
		query += ` AND republished_at = 0`
	}
	query += ` ORDER BY id DESC LIMIT ` + args.Bind(page.FetchLimit())
	fetched, err := sqldb.QueryAll(ctx, s.db.Reader, scanDeadLetter, query, args...)
	return storage.CutPage(fetched, page, func(letter DeadLetter) string { return letter.ID }), err
}

// Get finds one dead letter, with all of its record.
func (s *DeadLetters) Get(ctx context.Context, id string) (DeadLetter, error) {
	return sqldb.QueryOne(ctx, s.db.Reader, scanDeadLetter, selectDeadLetters+`WHERE id = $2`, math.MaxInt32-1, id)
}

// MarkRepublished keeps the letters from being published once more.
func (s *DeadLetters) MarkRepublished(ctx context.Context, letterIDs []string, now time.Time) error {
	if len(letterIDs) == 0 {
		return nil
	}
	args := sqldb.Arguments{now.UnixMilli()}
	statement := `UPDATE dead_letters SET republished_at = $1 WHERE id IN (` + args.BindAll(letterIDs) + `)`
	return sqldb.Exec(ctx, s.db.Writer, statement, args...)
}

// Erase removes an erased tenant's dead letters. One that is also for other tenants stays, for them.
func (s *DeadLetters) Erase(ctx context.Context, e storage.Erasure) error {
	if err := s.eraseFromLists(ctx, e); err != nil {
		return err
	}
	return sqldb.Exec(ctx, s.db.Writer, `DELETE FROM dead_letters WHERE tenant = $1 AND id < $2`, e.Tenant, e.FirstKeptRef())
}
