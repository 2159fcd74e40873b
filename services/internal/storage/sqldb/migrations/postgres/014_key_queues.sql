-- +goose Up

-- A key queue has the deliveries of an ordered or a pull endpoint that wait in SQL. Every change first locks the endpoint's row here,
-- and the row is deleted once the endpoint has nothing in the other three tables.
CREATE TABLE key_queues (
    endpoint_id      text COLLATE "C" PRIMARY KEY,
    source_partition integer NOT NULL, -- its sender reads the queue; -1 for a pull endpoint
    size             bigint NOT NULL,
    ended            bigint NOT NULL,
    next_position    bigint NOT NULL,
    revision         bigint NOT NULL -- random, and new after each change
) WITH (fillfactor = 50);

-- due_at, position and attempt are those of the key's first delivery.
CREATE TABLE queued_keys (
    key_id      text COLLATE "C" PRIMARY KEY,
    endpoint_id text COLLATE "C" NOT NULL,
    size        bigint NOT NULL,
    due_at      bigint NOT NULL,
    position    bigint NOT NULL,
    attempt     integer NOT NULL,
    moved_at    bigint NOT NULL -- when the key began to wait, or last had an attempt or lost a row other than by expiry
);
CREATE INDEX queued_keys_by_due ON queued_keys (endpoint_id, due_at, position);
CREATE INDEX queued_keys_untried ON queued_keys (endpoint_id, attempt, due_at, position) WHERE attempt = 1;

CREATE TABLE queued_deliveries (
    delivery_id    text COLLATE "C" PRIMARY KEY,
    endpoint_id    text COLLATE "C" NOT NULL,
    key_id         text COLLATE "C" NOT NULL,
    position       bigint NOT NULL,
    since          bigint NOT NULL,
    due_at         bigint NOT NULL,
    attempt        integer NOT NULL, -- this and the next replace the record's own
    extra_attempts integer NOT NULL,
    handed_out     bytea, -- hookferry.v1.LogEntry with the request that a pull endpoint's consumer last got
    record         bytea NOT NULL -- hookferry.v1.Delivery
);
CREATE INDEX queued_deliveries_by_key ON queued_deliveries (key_id, position);
CREATE INDEX queued_deliveries_by_age ON queued_deliveries (endpoint_id, since);

-- Ordered deliveries that ended without arriving. A duplicate of one must not be sent after its successor.
CREATE TABLE ended_deliveries (
    delivery_id text COLLATE "C" PRIMARY KEY,
    endpoint_id text COLLATE "C" NOT NULL,
    ended_at    bigint NOT NULL
);
CREATE INDEX ended_deliveries_by_endpoint ON ended_deliveries (endpoint_id, ended_at);
