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
	// Group is empty until the letter has been given its GroupID.
	Group         string
	RepublishedAt time.Time
	// ClaimedUntil is in the future while a request or a repair publishes the letter.
	ClaimedUntil time.Time
	// CorrectedEventID is the id of the event that was published in the letter's place. A broadcast has no CorrectedTenants.
	CorrectedEventID string
	CorrectedTenants []string
	// PayloadRemoved is true if the record was removed or has expired, so that it cannot be republished.
	PayloadRemoved bool
}

type deadLetterRow struct {
	DeadLetter
	headers, republishedFrom string
	held                     topics.DeadEvent
}

// eventOf gives an event without an id the one that it gets when it is published again, so that removing its payload finds the letter.
func eventOf(letterID string, letter topics.DeadLetter) topics.DeadEvent {
	held := letter.Event()
	held.ID = cmp.Or(held.ID, topics.RepublishedEventID(letterID))
	return held
}

// rowsOf leaves out the letters whose tenants are all erased, and empties those whose payload is kept for none of the others.
func (s *DeadLetters) rowsOf(ctx context.Context, letters []topics.DeadLetter) (rows []deadLetterRow, _ error) {
	held := make([]topics.DeadEvent, len(letters))
	for i, letter := range letters {
		held[i] = eventOf(letter.ID(), letter)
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
		// The group must be that of the text as it is read back.
		stored.Reason, stored.Topic = sqldb.Storable(stored.Reason), sqldb.Storable(stored.Topic)
		stored.Group = stored.GroupID()
		headers, err := json.Marshal(stored.Headers)
		if err != nil {
			return nil, fmt.Errorf("encode a dead letter's headers: %w", err)
		}
		rows = append(rows, deadLetterRow{stored, string(headers), topics.RepublishedFrom(letter.Headers), event})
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
		sqldb.ColumnOf("reason", rows, func(r row) string { return r.Reason }),
		sqldb.ColumnOf("group_id", rows, func(r row) string { return r.Group }),
		sqldb.ColumnOf("republished_from", rows, func(r row) string { return r.republishedFrom }),
		sqldb.ColumnOf("source_topic", rows, func(r row) string { return r.Topic }),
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
	substr(record_value, 1, $1), truncated > payload_removed OR coalesce(length(record_value), 0) > $1, republished_at, payload_removed,
	group_id, claimed_until, corrected_event_id, corrected_tenants FROM dead_letters `

func scanDeadLetter(rows *sql.Rows) (letter DeadLetter, err error) {
	var headers []byte
	var correctedTenants string
	err = rows.Scan(&letter.ID, &letter.Reason, &letter.Topic, &letter.Partition, &letter.Offset, &headers, &letter.Key,
		&letter.Value, &letter.Truncated, sqldb.Millis(&letter.RepublishedAt), &letter.PayloadRemoved,
		&letter.Group, sqldb.Millis(&letter.ClaimedUntil), &letter.CorrectedEventID, &correctedTenants)
	if err != nil {
		return letter, err
	}
	letter.Timestamp, _ = ids.Ref.Time(letter.ID)
	letter.CorrectedTenants = splitTenants(correctedTenants)
	err = json.Unmarshal(headers, &letter.Headers)
	return letter, err
}

// Get finds one dead letter, with all of its record.
func (s *DeadLetters) Get(ctx context.Context, id string) (DeadLetter, error) {
	return sqldb.QueryOne(ctx, s.db.Reader, scanDeadLetter, selectDeadLetters+`WHERE id = $2`, math.MaxInt32-1, id)
}

// Erase removes an erased tenant's dead letters. One that is also for other tenants stays, for them.
func (s *DeadLetters) Erase(ctx context.Context, e storage.Erasure) error {
	if err := cmp.Or(s.eraseFromLists(ctx, e), s.eraseCorrections(ctx, e)); err != nil {
		return err
	}
	return sqldb.Exec(ctx, s.db.Writer, `DELETE FROM dead_letters WHERE tenant = $1 AND id < $2`, e.Tenant, e.FirstKeptRef())
}
