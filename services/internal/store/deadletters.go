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

	"github.com/hookferry/hookferry/services/internal/ids"
	"github.com/hookferry/hookferry/services/internal/topics"
)

// listedRecordBytes is how much of each record a list holds, so that a page fits in memory.
const listedRecordBytes = 64 << 10

// DeadLetter is a dead letter with the id that it is stored under.
type DeadLetter struct {
	ID string
	topics.DeadLetter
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
			rows = append(rows, deadLetterRow{DeadLetter{id, letter}, string(headers), tenant})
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
	substr(record_value, 1, $1), truncated = 1 OR coalesce(length(record_value), 0) > $1 FROM dead_letters `

func scanDeadLetter(rows *sql.Rows) (letter DeadLetter, err error) {
	var headers []byte
	err = rows.Scan(&letter.ID, &letter.Reason, &letter.Topic, &letter.Partition, &letter.Offset, &headers, &letter.Key,
		&letter.Value, &letter.Truncated)
	if err != nil {
		return letter, err
	}
	letter.Timestamp, _ = ids.Ref.Time(letter.ID)
	err = json.Unmarshal(headers, &letter.Headers)
	return letter, err
}

// DeadLetters lists dead letters, with the start of each record.
func (s *Store) DeadLetters(ctx context.Context, page Page) (List[DeadLetter], error) {
	fetched, err := queryAll(ctx, s.reader, scanDeadLetter, selectDeadLetters+`WHERE id < $2 ORDER BY id DESC LIMIT $3`,
		listedRecordBytes, page.before(), page.fetch())
	return cutPage(fetched, page, func(letter DeadLetter) string { return letter.ID }), err
}

// DeadLetter finds one dead letter, with all of its record.
func (s *Store) DeadLetter(ctx context.Context, id string) (DeadLetter, error) {
	return queryOne(ctx, s.reader, scanDeadLetter, selectDeadLetters+`WHERE id = $2`, math.MaxInt32-1, id)
}
