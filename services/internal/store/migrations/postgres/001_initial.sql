-- Times are Unix milliseconds, 0 for none. Ids begin with their creation time,
-- to the millisecond, and sort by it under COLLATE "C".

-- +goose Up

-- Every change to an endpoint takes the next revision from this one row. Its
-- lock makes revisions commit in order, so a reader never passes one over.
CREATE TABLE catalog (revision bigint NOT NULL);
INSERT INTO catalog VALUES (0);

CREATE TABLE endpoints (
    id              text COLLATE "C" PRIMARY KEY,
    tenant          text COLLATE "C" NOT NULL,
    description     text NOT NULL,
    event_types     text NOT NULL, -- separated by spaces
    profile         text NOT NULL,
    max_concurrency integer NOT NULL,
    key_id          text NOT NULL,
    destination     bytea, -- URL, headers and secret, encrypted; null in a tombstone
    epoch           bigint NOT NULL,
    disabled_reason text NOT NULL,
    disabled_at     bigint NOT NULL,
    updated_at      bigint NOT NULL,
    deleted_at      bigint NOT NULL,
    revision        bigint NOT NULL
);
CREATE INDEX endpoints_by_tenant ON endpoints (tenant, id) WHERE deleted_at = 0;
CREATE INDEX endpoints_by_revision ON endpoints (revision);
CREATE INDEX endpoints_deleted ON endpoints (deleted_at) WHERE deleted_at > 0;

-- The tables below are a projection of the log and dead topics. The large ones
-- are partitioned by day of creation, which is a range of ids; the default
-- partition takes the rows that outlive their day.

CREATE TABLE events (
    ref         text COLLATE "C" PRIMARY KEY,
    tenant      text COLLATE "C" NOT NULL,
    event_id    text COLLATE "C" NOT NULL,
    event_type  text COLLATE "C" NOT NULL,
    occurred_at text NOT NULL, -- RFC 3339, because a replay must repeat it to the nanosecond
    data        bytea NOT NULL
) PARTITION BY RANGE (ref);
CREATE TABLE events_default PARTITION OF events DEFAULT;
CREATE INDEX events_by_id ON events (event_id);

CREATE TABLE deliveries (
    id              text COLLATE "C" PRIMARY KEY,
    tenant          text COLLATE "C" NOT NULL,
    endpoint_id     text COLLATE "C" NOT NULL,
    event_ref       text COLLATE "C" NOT NULL,
    event_type      text COLLATE "C" NOT NULL,
    status          smallint NOT NULL, -- hookferry.v1.DeliveryStatus
    reason          smallint NOT NULL, -- hookferry.v1.DeliveryReason
    attempt_count   integer NOT NULL,
    next_attempt_at bigint NOT NULL,
    test            smallint NOT NULL,
    replay_of       text COLLATE "C" NOT NULL,
    replayed_by     text COLLATE "C" NOT NULL,
    replayed        smallint NOT NULL
) PARTITION BY RANGE (id);
CREATE TABLE deliveries_default PARTITION OF deliveries DEFAULT;
-- Any combination of filters is a merge of ranges of one of these two.
CREATE INDEX deliveries_by_tenant ON deliveries (tenant, status, replayed, id);
CREATE INDEX deliveries_by_stream ON deliveries (endpoint_id, event_type, status, replayed, id);
CREATE INDEX deliveries_by_event ON deliveries (event_ref);

-- The prefixes of deliveries_by_stream that have been seen.
CREATE TABLE streams (
    tenant      text COLLATE "C" NOT NULL,
    endpoint_id text COLLATE "C" NOT NULL,
    event_type  text COLLATE "C" NOT NULL,
    PRIMARY KEY (tenant, endpoint_id, event_type)
);

-- After a crash an attempt can be made twice, with different results. Both are
-- kept, and readers show the one that delivered.
CREATE TABLE attempts (
    delivery_id text COLLATE "C" NOT NULL,
    number      integer NOT NULL,
    delivered   smallint NOT NULL,
    attempt     bytea NOT NULL, -- hookferry.v1.Attempt
    PRIMARY KEY (delivery_id, number, delivered)
) PARTITION BY RANGE (delivery_id);
CREATE TABLE attempts_default PARTITION OF attempts DEFAULT;

CREATE TABLE dead_letters (
    id               text COLLATE "C" PRIMARY KEY,
    reason           text NOT NULL,
    source_topic     text NOT NULL,
    source_partition integer NOT NULL,
    source_offset    bigint NOT NULL,
    truncated        smallint NOT NULL,
    record_headers   text NOT NULL, -- JSON
    record_key       bytea,
    record_value     bytea
);
