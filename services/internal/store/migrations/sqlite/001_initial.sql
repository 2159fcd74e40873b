-- Times are Unix milliseconds, 0 for none. The PostgreSQL schema says what the
-- tables and indexes are for.

-- +goose Up
CREATE TABLE catalog (revision INTEGER NOT NULL) STRICT;
INSERT INTO catalog VALUES (0);

CREATE TABLE endpoints (
    id              TEXT PRIMARY KEY,
    tenant          TEXT NOT NULL,
    description     TEXT NOT NULL,
    event_types     TEXT NOT NULL,
    profile         TEXT NOT NULL,
    max_concurrency INTEGER NOT NULL,
    key_id          TEXT NOT NULL,
    destination     BLOB,
    epoch           INTEGER NOT NULL,
    disabled_reason TEXT NOT NULL,
    disabled_at     INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL,
    deleted_at      INTEGER NOT NULL,
    revision        INTEGER NOT NULL
) STRICT;
CREATE INDEX endpoints_by_tenant ON endpoints (tenant, id) WHERE deleted_at = 0;
CREATE INDEX endpoints_by_revision ON endpoints (revision);
CREATE INDEX endpoints_deleted ON endpoints (deleted_at) WHERE deleted_at > 0;

CREATE TABLE events (
    ref         TEXT PRIMARY KEY,
    tenant      TEXT NOT NULL,
    event_id    TEXT NOT NULL,
    event_type  TEXT NOT NULL,
    occurred_at TEXT NOT NULL,
    data        BLOB NOT NULL
) STRICT;
CREATE INDEX events_by_id ON events (event_id);

CREATE TABLE deliveries (
    id              TEXT PRIMARY KEY,
    tenant          TEXT NOT NULL,
    endpoint_id     TEXT NOT NULL,
    event_ref       TEXT NOT NULL,
    event_type      TEXT NOT NULL,
    status          INTEGER NOT NULL,
    reason          INTEGER NOT NULL,
    attempt_count   INTEGER NOT NULL,
    next_attempt_at INTEGER NOT NULL,
    test            INTEGER NOT NULL,
    replay_of       TEXT NOT NULL,
    replayed_by     TEXT NOT NULL,
    replayed        INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX deliveries_by_tenant ON deliveries (tenant, status, replayed, id);
CREATE INDEX deliveries_by_stream ON deliveries (endpoint_id, event_type, status, replayed, id);
CREATE INDEX deliveries_by_event ON deliveries (event_ref);

CREATE TABLE streams (
    tenant      TEXT NOT NULL,
    endpoint_id TEXT NOT NULL,
    event_type  TEXT NOT NULL,
    PRIMARY KEY (tenant, endpoint_id, event_type)
) STRICT, WITHOUT ROWID;

CREATE TABLE attempts (
    delivery_id TEXT NOT NULL,
    number      INTEGER NOT NULL,
    delivered   INTEGER NOT NULL,
    attempt     BLOB NOT NULL,
    PRIMARY KEY (delivery_id, number, delivered)
) STRICT, WITHOUT ROWID;

CREATE TABLE dead_letters (
    id               TEXT PRIMARY KEY,
    reason           TEXT NOT NULL,
    source_topic     TEXT NOT NULL,
    source_partition INTEGER NOT NULL,
    source_offset    INTEGER NOT NULL,
    truncated        INTEGER NOT NULL,
    record_headers   TEXT NOT NULL,
    record_key       BLOB,
    record_value     BLOB
) STRICT;
