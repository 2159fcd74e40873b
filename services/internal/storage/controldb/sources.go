package controldb

import (
	"context"
	"database/sql"
	"encoding/json"
	"maps"
	"slices"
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

// Positions returns the stored position of each topic that has been started.
func (s *Sources) Positions(ctx context.Context) (map[string]SourcePosition, error) {
	return s.positionsBy(ctx, `SELECT topic, topic_id, offsets FROM sources`)
}

// positionsBy runs a query whose columns are a key, a topic's id and offsets.
func (s *Sources) positionsBy(ctx context.Context, query string, args ...any) (map[string]SourcePosition, error) {
	positions := map[string]SourcePosition{}
	return positions, sqldb.QueryEach(ctx, s.db.Reader, func(rows *sql.Rows) error {
		var key string
		var position SourcePosition
		var offsets []byte
		if err := rows.Scan(&key, &position.TopicID, &offsets); err != nil {
			return err
		}
		err := json.Unmarshal(offsets, &position.Offsets)
		positions[key] = position
		return err
	}, query, args...)
}

// InitPosition stores a topic's position unless it already has one.
func (s *Sources) InitPosition(ctx context.Context, topic string, start SourcePosition) error {
	return s.putPositions(ctx, sqldb.Insertion{Table: "sources", OnConflict: "DO NOTHING"}, "topic", map[string]SourcePosition{topic: start})
}

// SetPositions replaces the positions of topics.
func (s *Sources) SetPositions(ctx context.Context, byTopic map[string]SourcePosition) error {
	const replace = "(topic) DO UPDATE SET topic_id = excluded.topic_id, offsets = excluded.offsets"
	return s.putPositions(ctx, sqldb.Insertion{Table: "sources", OnConflict: replace}, "topic", byTopic)
}

// putPositions adds the positions' columns to an insertion, and runs it.
func (s *Sources) putPositions(ctx context.Context, into sqldb.Insertion, keyColumn string, byKey map[string]SourcePosition) error {
	// In order, so that two replicas cannot deadlock.
	keys := slices.Sorted(maps.Keys(byKey))
	into.Columns = append(into.Columns,
		sqldb.ColumnOf(keyColumn, keys, func(key string) string { return key }),
		sqldb.ColumnOf("topic_id", keys, func(key string) string { return byKey[key].TopicID }),
		sqldb.ColumnOf("offsets", keys, func(key string) string {
			offsets, _ := json.Marshal(byKey[key].Offsets) // Numbers cannot fail.
			return string(offsets)
		}),
	)
	return s.db.Insert(ctx, into)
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
