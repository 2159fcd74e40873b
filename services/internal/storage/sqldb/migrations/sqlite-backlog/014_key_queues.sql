-- The PostgreSQL schema says what the tables are for.

-- +goose Up
CREATE TABLE key_queues (
    endpoint_id      TEXT PRIMARY KEY,
    source_partition INTEGER NOT NULL,
    size             INTEGER NOT NULL,
    ended            INTEGER NOT NULL,
    next_position    INTEGER NOT NULL,
    revision         INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE queued_keys (
    key_id      TEXT PRIMARY KEY,
    endpoint_id TEXT NOT NULL,
    size        INTEGER NOT NULL,
    due_at      INTEGER NOT NULL,
    position    INTEGER NOT NULL,
    attempt     INTEGER NOT NULL,
    moved_at    INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX queued_keys_by_due ON queued_keys (endpoint_id, due_at, position);
CREATE INDEX queued_keys_untried ON queued_keys (endpoint_id, attempt, due_at, position) WHERE attempt = 1;

CREATE TABLE queued_deliveries (
    delivery_id    TEXT PRIMARY KEY,
    endpoint_id    TEXT NOT NULL,
    key_id         TEXT NOT NULL,
    position       INTEGER NOT NULL,
    since          INTEGER NOT NULL,
    due_at         INTEGER NOT NULL,
    attempt        INTEGER NOT NULL,
    extra_attempts INTEGER NOT NULL,
    handed_out     BLOB,
    record         BLOB NOT NULL
) STRICT;
CREATE INDEX queued_deliveries_by_key ON queued_deliveries (key_id, position);
CREATE INDEX queued_deliveries_by_age ON queued_deliveries (endpoint_id, since);

CREATE TABLE ended_deliveries (
    delivery_id TEXT PRIMARY KEY,
    endpoint_id TEXT NOT NULL,
    ended_at    INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX ended_deliveries_by_endpoint ON ended_deliveries (endpoint_id, ended_at);
