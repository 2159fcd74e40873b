-- The PostgreSQL migration says what these are for.

-- +goose Up
CREATE TABLE endpoint_shapes (
    endpoint_id     TEXT PRIMARY KEY,
    payload_version TEXT NOT NULL,
    transform       TEXT NOT NULL
);

CREATE TABLE payload_versions (
    id    INTEGER PRIMARY KEY CHECK (id = 1),
    names TEXT NOT NULL -- oldest first, separated by spaces
);
INSERT INTO payload_versions VALUES (1, '');
