-- The PostgreSQL migration says what this is for.

-- +goose Up
CREATE TABLE endpoint_modes (
    endpoint_id      TEXT PRIMARY KEY,
    kind             INTEGER NOT NULL,
    ordered          BOOLEAN NOT NULL,
    pinned_partition INTEGER,
    batch_max_events INTEGER NOT NULL,
    batch_max_wait   INTEGER NOT NULL,
    batch_max_bytes  INTEGER NOT NULL
);
