-- The PostgreSQL schema says what the tables are for.

-- +goose Up
CREATE TABLE backlog (
    source_partition INTEGER NOT NULL,
    endpoint_id      TEXT NOT NULL,
    source_offset    INTEGER NOT NULL,
    delivery_id      TEXT NOT NULL,
    parked_at        INTEGER NOT NULL,
    record           BLOB NOT NULL,
    PRIMARY KEY (source_partition, endpoint_id, source_offset, delivery_id)
) STRICT;

CREATE TABLE shelves (
    endpoint_id      TEXT NOT NULL,
    source_partition INTEGER NOT NULL,
    size             INTEGER NOT NULL,
    PRIMARY KEY (endpoint_id, source_partition)
) STRICT, WITHOUT ROWID;
