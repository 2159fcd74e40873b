-- The PostgreSQL migration says what these are for.

-- +goose Up
CREATE TABLE source_runs (
    source     TEXT PRIMARY KEY,
    started_at INTEGER NOT NULL,
    topics     TEXT NOT NULL
) STRICT;

CREATE TABLE source_starts (
    topic    TEXT NOT NULL,
    label    TEXT NOT NULL,
    topic_id TEXT NOT NULL,
    offsets  TEXT NOT NULL,
    PRIMARY KEY (topic, label)
) STRICT;

CREATE TABLE source_problems (
    source      TEXT NOT NULL,
    reason      TEXT NOT NULL,
    cause       TEXT NOT NULL,
    since       INTEGER NOT NULL,
    reported_at INTEGER NOT NULL,
    PRIMARY KEY (source, reason)
) STRICT;
