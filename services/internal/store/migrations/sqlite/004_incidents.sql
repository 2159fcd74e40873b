-- +goose Up

CREATE TABLE incidents (
    endpoint_id  TEXT PRIMARY KEY,
    state        TEXT NOT NULL,
    due_at       INTEGER NOT NULL,
    wakes        INTEGER NOT NULL,
    leased_until INTEGER NOT NULL
) STRICT;
CREATE INDEX incidents_due ON incidents (due_at) WHERE due_at > 0;
