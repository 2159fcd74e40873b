package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"
)

// Bookmark is where a source is read from if Kafka has no commit for it.
type Bookmark struct {
	// TopicID tells the topic from an earlier one of its name. It is empty while there is none.
	TopicID string
	// Offsets leaves out the partitions that are read from their beginning.
	Offsets map[int32]int64
}

// Bookmark returns ErrNotFound for a source that has never been started.
func (s *Store) Bookmark(ctx context.Context, topic string) (Bookmark, error) {
	scan := func(rows *sql.Rows) (mark Bookmark, err error) {
		var offsets []byte
		if err := rows.Scan(&mark.TopicID, &offsets); err != nil {
			return mark, err
		}
		return mark, json.Unmarshal(offsets, &mark.Offsets)
	}
	return queryOne(ctx, s.reader, scan, `SELECT topic_id, offsets FROM sources WHERE topic = $1`, topic)
}

// FixStart stores a source's first bookmark. Of several callers, the first one counts.
func (s *Store) FixStart(ctx context.Context, topic string, start Bookmark) error {
	return s.putBookmark(ctx, topic, start, `DO NOTHING`)
}

// MoveBookmark replaces a source's bookmark.
func (s *Store) MoveBookmark(ctx context.Context, topic string, mark Bookmark) error {
	return s.putBookmark(ctx, topic, mark, `DO UPDATE SET topic_id = excluded.topic_id, offsets = excluded.offsets`)
}

func (s *Store) putBookmark(ctx context.Context, topic string, mark Bookmark, onConflict string) error {
	offsets, err := json.Marshal(mark.Offsets)
	if err != nil {
		return err
	}
	_, err = s.writer.ExecContext(ctx, `INSERT INTO sources (topic, topic_id, offsets) VALUES ($1, $2, $3) ON CONFLICT (topic) `+onConflict,
		topic, mark.TopicID, string(offsets))
	return err
}

// Reading says when a run of a partition's offsets was read.
type Reading struct {
	First, Last int64
	At          time.Time
}

// NoteReading stores a reading, and returns all that overlap it, the earliest first.
func (s *Store) NoteReading(ctx context.Context, topic string, partition int32, reading Reading) ([]Reading, error) {
	_, err := s.writer.ExecContext(ctx, `INSERT INTO source_readings (topic, source_partition, first_offset, last_offset, read_at)
		VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`, topic, partition, reading.First, reading.Last, toMillis(reading.At))
	if err != nil {
		return nil, err
	}
	scan := func(rows *sql.Rows) (r Reading, err error) {
		err = rows.Scan(&r.First, &r.Last, millis{&r.At})
		return r, err
	}
	return queryAll(ctx, s.reader, scan, `SELECT first_offset, last_offset, read_at FROM source_readings
		WHERE topic = $1 AND source_partition = $2 AND last_offset >= $3 AND first_offset <= $4 ORDER BY read_at`,
		topic, partition, reading.First, reading.Last)
}

// ForgetReadings removes the readings from before a time.
func (s *Store) ForgetReadings(ctx context.Context, before time.Time) error {
	_, err := s.writer.ExecContext(ctx, `DELETE FROM source_readings WHERE read_at < $1`, toMillis(before))
	return err
}
