package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// listedRecordBytes is how much of each record a list holds, so that a page fits in memory.
const listedRecordBytes = 64 << 10

// DeadLetter is a dead letter with the id that it is stored under.
type DeadLetter struct {
	ID string
	topics.DeadLetter
	RepublishedAt time.Time
}

type deadLetterRow struct {
	DeadLetter
	headers, tenant string
}

// AddDeadLetters stores each letter once, however often it is given.
func (s *Store) AddDeadLetters(ctx context.Context, letters []topics.DeadLetter) error {
	erased, err := s.erasures(ctx)
	if err != nil {
		return err
	}
	var rows []deadLetterRow
	for _, letter := range letters {
		headers, err := json.Marshal(letter.Headers)
		if err != nil {
			return fmt.Errorf("encode a dead letter's headers: %w", err)
		}
		id := ids.Ref.Derive(letter.Timestamp, letter.Offset, letter.Topic, strconv.Itoa(int(letter.Partition)))
		if tenant := letter.Tenant(); !erased.covers(tenant, id) {
			rows = append(rows, deadLetterRow{DeadLetter{ID: id, DeadLetter: letter}, string(headers), tenant})
		}
	}
	type row = deadLetterRow
	rows = onePerKey(rows, func(a, b row) int { return cmp.Compare(a.ID, b.ID) }, nil)
	return s.insertAll(ctx, insertion{table: "dead_letters", count: len(rows), onConflict: "DO NOTHING", columns: []column{
		columnOf("id", rows, func(r row) string { return r.ID }),
		columnOf("tenant", rows, func(r row) string { return r.tenant }),
		columnOf("reason", rows, func(r row) string { return storable(r.Reason) }),
		columnOf("source_topic", rows, func(r row) string { return storable(r.Topic) }),
		columnOf("source_partition", rows, func(r row) int64 { return int64(r.Partition) }),
		columnOf("source_offset", rows, func(r row) int64 { return r.Offset }),
		columnOf("truncated", rows, func(r row) int64 { return toFlag(r.Truncated) }),
		columnOf("record_headers", rows, func(r row) string { return r.headers }),
		columnOf("record_key", rows, func(r row) []byte { return r.Key }),
		columnOf("record_value", rows, func(r row) []byte { return r.Value }),
	}})
}

// storable replaces what PostgreSQL refuses in text.
func storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// $1 is how much of the record to read.
const selectDeadLetters = `SELECT id, reason, source_topic, source_partition, source_offset, record_headers, record_key,
	substr(record_value, 1, $1), truncated = 1 OR coalesce(length(record_value), 0) > $1, republished_at FROM dead_letters `

func scanDeadLetter(rows *sql.Rows) (letter DeadLetter, err error) {
	var headers []byte
	err = rows.Scan(&letter.ID, &letter.Reason, &letter.Topic, &letter.Partition, &letter.Offset, &headers, &letter.Key,
		&letter.Value, &letter.Truncated, millis{&letter.RepublishedAt})
	if err != nil {
		return letter, err
	}
	letter.Timestamp, _ = ids.Ref.Time(letter.ID)
	err = json.Unmarshal(headers, &letter.Headers)
	return letter, err
}

// DeadLetterFilter picks dead letters. Zero fields pick all.
type DeadLetterFilter struct {
	ID, Tenant string
	// Reason is text that the reason contains.
	Reason string
	// Since is inclusive and Until exclusive. They go by the record's own timestamp.
	Since, Until   time.Time
	NotRepublished bool
}

// DeadLetters lists dead letters, with the start of each record.
func (s *Store) DeadLetters(ctx context.Context, filter DeadLetterFilter, page Page) (List[DeadLetter], error) {
	args, before := arguments{listedRecordBytes}, page.before()
	if !filter.Until.IsZero() {
		before = min(before, ids.Ref.Floor(filter.Until))
	}
	query := selectDeadLetters + `WHERE id >= ` + args.bind(ids.Ref.Floor(filter.Since)) + ` AND id < ` + args.bind(before) +
		equalIfSet(&args, "id", filter.ID) + equalIfSet(&args, "tenant", filter.Tenant)
	if filter.Reason != "" {
		// Unlike LIKE, this needs no escaping and minds case in both dialects.
		query += ` AND replace(reason, ` + args.bind(filter.Reason) + `, '') <> reason`
	}
	if filter.NotRepublished {
		query += ` AND republished_at = 0`
	}
	query += ` ORDER BY id DESC LIMIT ` + args.bind(page.fetch())
	fetched, err := queryAll(ctx, s.reader, scanDeadLetter, query, args...)
	return cutPage(fetched, page, func(letter DeadLetter) string { return letter.ID }), err
}

// DeadLetter finds one dead letter, with all of its record.
func (s *Store) DeadLetter(ctx context.Context, id string) (DeadLetter, error) {
	return queryOne(ctx, s.reader, scanDeadLetter, selectDeadLetters+`WHERE id = $2`, math.MaxInt32-1, id)
}

// MarkRepublished keeps the letters from being published once more.
func (s *Store) MarkRepublished(ctx context.Context, letterIDs []string, now time.Time) error {
	if len(letterIDs) == 0 {
		return nil
	}
	args := arguments{now.UnixMilli()}
	statement := `UPDATE dead_letters SET republished_at = $1 WHERE id IN (` + args.bindAll(letterIDs) + `)`
	_, err := s.writer.ExecContext(ctx, statement, args...)
	return err
}
