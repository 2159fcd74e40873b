-- +goose Up

-- One row that says which engine has the delivery log, and how far a move to ClickHouse has come.
CREATE TABLE log_location (
    id             smallint PRIMARY KEY CHECK (id = 1),
    stage          text NOT NULL, -- controldb.LogStage
    has_tables     smallint NOT NULL DEFAULT 0, -- 1 once ClickHouse has had the log's tables
    reports        bigint NOT NULL DEFAULT 0, -- how often a replica without ClickHouse's URL has said that it runs
    last_reporter  text NOT NULL DEFAULT '',
    copied_ref     text COLLATE "C" NOT NULL DEFAULT '', -- the last event that was copied
    copied_events  bigint NOT NULL DEFAULT 0,
    expired_before bigint NOT NULL DEFAULT 0 -- ClickHouse's retention cutoff, while both engines have the log
);
INSERT INTO log_location (id, stage) VALUES (1, 'new');
