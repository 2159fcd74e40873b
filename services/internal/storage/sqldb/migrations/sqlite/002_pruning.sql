-- The PostgreSQL migration says what these are for.

-- +goose Up
CREATE INDEX streams_by_type ON streams (tenant, event_type, endpoint_id);

CREATE TABLE tombstone_pruning (
    migrated_at INTEGER NOT NULL,
    revision    INTEGER NOT NULL
) STRICT;
INSERT INTO tombstone_pruning VALUES (unixepoch() * 1000, 0);

ALTER TABLE incidents ADD COLUMN worker TEXT NOT NULL DEFAULT '';
