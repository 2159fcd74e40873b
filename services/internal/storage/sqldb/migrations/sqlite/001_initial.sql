-- Times are Unix milliseconds, 0 for none. The PostgreSQL schema says what the
-- tables and indexes are for.

-- +goose Up
CREATE TABLE catalog (revision INTEGER NOT NULL) STRICT;
INSERT INTO catalog VALUES (0);

CREATE TABLE endpoints (
    id              TEXT PRIMARY KEY,
    tenant          TEXT NOT NULL,
    external_id     TEXT NOT NULL,
    description     TEXT NOT NULL,
    contact_email   TEXT NOT NULL,
    event_types     TEXT NOT NULL,
    filter          TEXT NOT NULL,
    profile         TEXT NOT NULL,
    max_concurrency INTEGER NOT NULL,
    rate_limit      REAL NOT NULL,
    paused_at       INTEGER NOT NULL,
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
CREATE UNIQUE INDEX endpoints_by_external_id ON endpoints (tenant, external_id) WHERE external_id <> '';
CREATE INDEX endpoints_by_revision ON endpoints (revision);
CREATE INDEX endpoints_deleted ON endpoints (deleted_at) WHERE deleted_at > 0;

CREATE TABLE portal_links (
    token_hash BLOB PRIMARY KEY,
    id         TEXT NOT NULL,
    tenant     TEXT NOT NULL,
    user_name  TEXT NOT NULL,
    read_only  INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX portal_links_by_tenant ON portal_links (tenant, id);
CREATE INDEX portal_links_by_expiry ON portal_links (expires_at);

CREATE TABLE api_keys (
    id       TEXT PRIMARY KEY,
    key_hash BLOB NOT NULL UNIQUE,
    name     TEXT NOT NULL,
    scopes   TEXT NOT NULL,
    tenant   TEXT NOT NULL
) STRICT;

CREATE TABLE audit (
    id         TEXT PRIMARY KEY,
    tenant     TEXT NOT NULL,
    actor_id   TEXT NOT NULL,
    actor_name TEXT NOT NULL,
    action     TEXT NOT NULL,
    target     TEXT NOT NULL,
    fields     TEXT NOT NULL
) STRICT;
CREATE INDEX audit_by_tenant ON audit (tenant, id);

CREATE TABLE erasures (
    tenant    TEXT PRIMARY KEY,
    erased_at INTEGER NOT NULL,
    purged_at INTEGER NOT NULL
) STRICT;

CREATE TABLE recoveries (
    id           TEXT PRIMARY KEY,
    tenant       TEXT NOT NULL,
    endpoint_id  TEXT NOT NULL,
    since_at     INTEGER NOT NULL,
    until_at     INTEGER NOT NULL,
    rate         INTEGER NOT NULL,
    dry_run      INTEGER NOT NULL,
    revival      INTEGER NOT NULL,
    status       TEXT NOT NULL,
    reason       TEXT NOT NULL,
    total        INTEGER NOT NULL,
    replayed     INTEGER NOT NULL,
    batch        TEXT NOT NULL,
    finished_at  INTEGER NOT NULL,
    worker       TEXT NOT NULL,
    leased_until INTEGER NOT NULL
) STRICT;
CREATE INDEX recoveries_by_endpoint ON recoveries (endpoint_id, id);
CREATE UNIQUE INDEX recoveries_running ON recoveries (endpoint_id) WHERE status = 'running';

CREATE TABLE repairs (
    id           TEXT PRIMARY KEY,
    request      TEXT NOT NULL,
    status       TEXT NOT NULL,
    note         TEXT NOT NULL,
    total        INTEGER NOT NULL,
    done         INTEGER NOT NULL,
    skipped      INTEGER NOT NULL,
    bookmark     TEXT NOT NULL,
    finished_at  INTEGER NOT NULL,
    worker       TEXT NOT NULL,
    leased_until INTEGER NOT NULL
) STRICT;

CREATE TABLE cancellations (
    repair_id  TEXT PRIMARY KEY,
    tenant     TEXT NOT NULL,
    event_type TEXT NOT NULL,
    since_at   INTEGER NOT NULL,
    until_at   INTEGER NOT NULL
) STRICT;

-- Where a source is read from if Kafka has no commit for it.
CREATE TABLE sources (
    topic    TEXT PRIMARY KEY,
    topic_id TEXT NOT NULL, -- empty while the topic does not exist
    offsets  TEXT NOT NULL  -- JSON, by partition
) STRICT;

-- When records with a timestamp that is far off were first read.
CREATE TABLE source_readings (
    topic            TEXT NOT NULL,
    source_partition INTEGER NOT NULL,
    last_offset      INTEGER NOT NULL,
    first_offset     INTEGER NOT NULL,
    read_at          INTEGER NOT NULL,
    PRIMARY KEY (topic, source_partition, last_offset, first_offset)
) STRICT;
CREATE INDEX source_readings_by_age ON source_readings (read_at);

CREATE TABLE incidents (
    endpoint_id  TEXT PRIMARY KEY,
    state        TEXT NOT NULL,
    due_at       INTEGER NOT NULL,
    wakes        INTEGER NOT NULL,
    leased_until INTEGER NOT NULL
) STRICT;
CREATE INDEX incidents_due ON incidents (due_at) WHERE due_at > 0;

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

CREATE TABLE rollups (
    span_ms         INTEGER NOT NULL,
    start_at        INTEGER NOT NULL,
    endpoint_id     TEXT NOT NULL,
    delivered       INTEGER NOT NULL,
    failed          INTEGER NOT NULL,
    duration_ms     INTEGER NOT NULL,
    max_duration_ms INTEGER NOT NULL,
    PRIMARY KEY (span_ms, start_at, endpoint_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE dead_letters (
    id               TEXT PRIMARY KEY,
    tenant           TEXT NOT NULL,
    reason           TEXT NOT NULL,
    source_topic     TEXT NOT NULL,
    source_partition INTEGER NOT NULL,
    source_offset    INTEGER NOT NULL,
    truncated        INTEGER NOT NULL,
    record_headers   TEXT NOT NULL,
    record_key       BLOB,
    record_value     BLOB,
    republished_at   INTEGER NOT NULL DEFAULT 0
) STRICT;
-- Each scrape counts these, and should not have to read their payloads.
CREATE INDEX dead_letters_waiting ON dead_letters (id) WHERE republished_at = 0;
