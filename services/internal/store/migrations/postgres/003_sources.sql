-- +goose Up

-- Where a source is read from if Kafka has no commit for it.
CREATE TABLE sources (
    topic    text PRIMARY KEY,
    topic_id text NOT NULL, -- empty while the topic does not exist
    offsets  text NOT NULL  -- JSON, by partition
);

-- When records with a timestamp that is far off were first read.
CREATE TABLE source_readings (
    topic            text NOT NULL,
    source_partition integer NOT NULL,
    last_offset      bigint NOT NULL,
    first_offset     bigint NOT NULL,
    read_at          bigint NOT NULL,
    PRIMARY KEY (topic, source_partition, last_offset, first_offset)
);
CREATE INDEX source_readings_by_age ON source_readings (read_at);
