-- The PostgreSQL migration says what these are for.

-- +goose Up
CREATE TABLE log_format (packed_from INTEGER PRIMARY KEY) STRICT;
INSERT INTO log_format SELECT CASE WHEN revision > 0 OR EXISTS (SELECT 1 FROM events)
    THEN (unixepoch() + 86400) * 1000 ELSE 0 END FROM catalog;

ALTER TABLE events ADD COLUMN search_keys BLOB;
ALTER TABLE deliveries ADD COLUMN first_attempt BLOB;
ALTER TABLE deliveries ADD COLUMN first_response BLOB;
ALTER TABLE attempts ADD COLUMN response BLOB;

CREATE TABLE events_keys (
    folded_key TEXT NOT NULL,
    tenant     TEXT NOT NULL,
    ref        TEXT NOT NULL,
    PRIMARY KEY (folded_key, tenant, ref)
) STRICT, WITHOUT ROWID;
CREATE INDEX events_keys_by_ref ON events_keys (ref);

CREATE TABLE events_sweeps (
    event_type TEXT PRIMARY KEY,
    due        TEXT NOT NULL,
    swept      TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE events_late (
    id  INTEGER PRIMARY KEY AUTOINCREMENT,
    ref TEXT NOT NULL
) STRICT;
