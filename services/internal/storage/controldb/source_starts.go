package controldb

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// SourceRun is what a source found when it first ran.
type SourceRun struct {
	At time.Time
	// Topics has the topics that existed. TopicID is empty for one that could not be looked at. Offsets are the topic's ends, or
	// nil if they were not needed or could not be listed.
	Topics map[string]SourcePosition
}

// FirstRun returns a source's first run, or ErrNotFound.
func (s *Sources) FirstRun(ctx context.Context, source string) (SourceRun, error) {
	scan := func(rows *sql.Rows) (run SourceRun, err error) {
		var topics []byte
		if err := rows.Scan(sqldb.Millis(&run.At), &topics); err != nil {
			return run, err
		}
		return run, json.Unmarshal(topics, &run.Topics)
	}
	return sqldb.QueryOne(ctx, s.db.Reader, scan, `SELECT started_at, topics FROM source_runs WHERE source = $1`, source)
}

// InitFirstRun stores a source's first run unless another replica has, and returns the stored one.
func (s *Sources) InitFirstRun(ctx context.Context, source string, run SourceRun) (SourceRun, error) {
	topics, err := json.Marshal(run.Topics)
	if err == nil {
		err = sqldb.Exec(ctx, s.db.Writer, `INSERT INTO source_runs (source, started_at, topics) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
			source, storage.ToMillis(run.At), string(topics))
	}
	if err != nil {
		return run, err
	}
	return s.FirstRun(ctx, source)
}

// Starts returns where each source of a shared topic begins, by its label.
func (s *Sources) Starts(ctx context.Context, topic string) (map[string]SourcePosition, error) {
	return s.positionsBy(ctx, `SELECT label, topic_id, offsets FROM source_starts WHERE topic = $1`, topic)
}

// InitStarts stores the starts of those sources that have none yet: all of them, or none.
func (s *Sources) InitStarts(ctx context.Context, topic string, byLabel map[string]SourcePosition) error {
	topics := sqldb.ColumnOf("topic", slices.Repeat([]string{topic}, len(byLabel)), func(topic string) string { return topic })
	return s.putPositions(ctx, sqldb.Insertion{Table: "source_starts", OnConflict: "DO NOTHING", Columns: []sqldb.Column{topics}}, "label", byLabel)
}
