-- +goose Up

-- How an endpoint gets its deliveries, unless that is by HTTP, one at a time and in no order. Like endpoint_shapes, it is a table of its
-- own so that an earlier release's save does not reset it.
CREATE TABLE endpoint_modes (
    endpoint_id      text COLLATE "C" PRIMARY KEY,
    kind             smallint NOT NULL,
    ordered          boolean NOT NULL,
    pinned_partition integer, -- null until the endpoint is first ordered
    batch_max_events integer NOT NULL, -- 0 without batches
    batch_max_wait   integer NOT NULL, -- milliseconds
    batch_max_bytes  integer NOT NULL
);
