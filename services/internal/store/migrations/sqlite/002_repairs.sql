-- +goose Up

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

ALTER TABLE dead_letters ADD COLUMN republished_at INTEGER NOT NULL DEFAULT 0;
