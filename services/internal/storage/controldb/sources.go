package controldb

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Sources stores how far the sources have been read.
type Sources struct{ db *sqldb.DB }

// SourcePosition is where a source is read from if Kafka has no commit for it.
type SourcePosition struct {
	// TopicID distinguishes the topic from an earlier one with the same name. It is empty while the topic does not exist.
	TopicID string
	// Offsets leaves out the partitions that are read from their beginning.
	Offsets map[int32]int64
}

// Position returns a source's stored position, or ErrNotFound if the source has never been started.
func (s *Sources) Position(ctx context.Context, topic string) (SourcePosition, error) {
	scan := func(rows *sql.Rows) (position SourcePosition, err error) {
		var offsets []byte
		if err := rows.Scan(&position.TopicID, &offsets); err != nil {
			return position, err
		}
		return position, json.Unmarshal(offsets, &position.Offsets)
	}
	return sqldb.QueryOne(ctx, s.db.Reader, scan, `SELECT topic_id, offsets FROM sources WHERE topic = $1`, topic)
}

// InitPosition stores a source's position unless it already has one.
func (s *Sources) InitPosition(ctx context.Context, topic string, start SourcePosition) error {
	return s.putPosition(ctx, topic, start, `DO NOTHING`)
}

// SetPosition replaces a source's position.
func (s *Sources) SetPosition(ctx context.Context, topic string, position SourcePosition) error {
	return s.putPosition(ctx, topic, position, `DO UPDATE SET topic_id = excluded.topic_id, offsets = excluded.offsets`)
}

func (s *Sources) putPosition(ctx context.Context, topic string, position SourcePosition, onConflict string) error {
	offsets, err := json.Marshal(position.Offsets)
	if err != nil {
		return err
	}
	return sqldb.Exec(ctx, s.db.Writer, `INSERT INTO sources (topic, topic_id, offsets) VALUES ($1, $2, $3) ON CONFLICT (topic) `+onConflict,
		topic, position.TopicID, string(offsets))
}

// FirstRead records when a range of a partition's offsets was read.
type FirstRead struct {
	First, Last int64
	At          time.Time
}

// AddFirstRead stores a range, and returns all stored ranges that overlap it, the earliest read first.
func (s *Sources) AddFirstRead(ctx context.Context, topic string, partition int32, read FirstRead) ([]FirstRead, error) {
	err := sqldb.Exec(ctx, s.db.Writer, `INSERT INTO source_readings (topic, source_partition, first_offset, last_offset, read_at)
		VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`, topic, partition, read.First, read.Last, storage.ToMillis(read.At))
	if err != nil {
		return nil, err
	}
	scan := sqldb.ScanFields(func(r *FirstRead) []any { return []any{&r.First, &r.Last, sqldb.Millis(&r.At)} })
	return sqldb.QueryAll(ctx, s.db.Reader, scan, `SELECT first_offset, last_offset, read_at FROM source_readings
		WHERE topic = $1 AND source_partition = $2 AND last_offset >= $3 AND first_offset <= $4 ORDER BY read_at`,
		topic, partition, read.First, read.Last)
}

// ExpireFirstReads removes the ranges that were read before a time.
func (s *Sources) ExpireFirstReads(ctx context.Context, before time.Time) error {
	return sqldb.Exec(ctx, s.db.Writer, `DELETE FROM source_readings WHERE read_at < $1`, storage.ToMillis(before))
}
