-- +goose Up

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
