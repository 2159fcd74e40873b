-- The PostgreSQL migration says what these are for.

-- +goose Up
CREATE TABLE endpoint_shapes (
    endpoint_id     TEXT PRIMARY KEY,
    payload_version TEXT NOT NULL,
    transform       TEXT NOT NULL
);

CREATE TABLE oldest_payload_version (
    id   INTEGER PRIMARY KEY CHECK (id = 1),
    name TEXT NOT NULL
);
INSERT INTO oldest_payload_version VALUES (1, '');
