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
    external_id     text COLLATE "C" NOT NULL,
    description     text NOT NULL,
    contact_email   text NOT NULL,
    event_types     text NOT NULL, -- separated by spaces
    filter          text NOT NULL,
    profile         text NOT NULL,
    max_concurrency integer NOT NULL,
    rate_limit      double precision NOT NULL,
    paused_at       bigint NOT NULL,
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
CREATE UNIQUE INDEX endpoints_by_external_id ON endpoints (tenant, external_id) WHERE external_id <> '';
CREATE INDEX endpoints_by_revision ON endpoints (revision);
CREATE INDEX endpoints_deleted ON endpoints (deleted_at) WHERE deleted_at > 0;

-- The deliveries that wait for a paused or slow endpoint. Kafka no longer has them.
CREATE TABLE backlog (
    source_partition integer NOT NULL,
    endpoint_id      text COLLATE "C" NOT NULL,
    source_offset    bigint NOT NULL,
    delivery_id      text COLLATE "C" NOT NULL, -- in the key, because a topic that is made anew repeats offsets
    parked_at        bigint NOT NULL,
    record           bytea NOT NULL, -- hookferry.v1.Delivery
    PRIMARY KEY (source_partition, endpoint_id, source_offset, delivery_id)
);

-- How many rows backlog has for each start of its key. Both change in one transaction.
CREATE TABLE shelves (
    endpoint_id      text COLLATE "C" NOT NULL,
    source_partition integer NOT NULL,
    size             bigint NOT NULL,
    PRIMARY KEY (endpoint_id, source_partition)
) WITH (fillfactor = 50);

-- Only a hash of a link's token is kept.
CREATE TABLE portal_links (
    token_hash bytea PRIMARY KEY,
    id         text COLLATE "C" NOT NULL,
    tenant     text COLLATE "C" NOT NULL,
    user_name  text NOT NULL,
    read_only  smallint NOT NULL,
    expires_at bigint NOT NULL
);
CREATE INDEX portal_links_by_tenant ON portal_links (tenant, id);
CREATE INDEX portal_links_by_expiry ON portal_links (expires_at);

CREATE TABLE api_keys (
    id       text COLLATE "C" PRIMARY KEY,
    key_hash bytea NOT NULL UNIQUE,
    name     text NOT NULL,
    scopes   text NOT NULL, -- separated by spaces
    tenant   text COLLATE "C" NOT NULL -- empty for all tenants
);

CREATE TABLE audit (
    id         text COLLATE "C" PRIMARY KEY,
    tenant     text COLLATE "C" NOT NULL,
    actor_id   text NOT NULL,
    actor_name text NOT NULL,
    action     text NOT NULL,
    target     text NOT NULL,
    fields     text NOT NULL -- separated by spaces
);
CREATE INDEX audit_by_tenant ON audit (tenant, id);

-- A row stays for ever, so that a rebuild of the projection brings nothing back.
CREATE TABLE erasures (
    tenant    text COLLATE "C" PRIMARY KEY,
    erased_at bigint NOT NULL,
    purged_at bigint NOT NULL -- when the latest finished purge began
);

CREATE TABLE recoveries (
    id           text COLLATE "C" PRIMARY KEY,
    tenant       text COLLATE "C" NOT NULL,
    endpoint_id  text COLLATE "C" NOT NULL,
    since_at     bigint NOT NULL,
    until_at     bigint NOT NULL,
    rate         integer NOT NULL,
    dry_run      smallint NOT NULL,
    revival      smallint NOT NULL, -- 1 if it came with an Enable by a repair or by self-healing
    status       text NOT NULL,
    reason       text NOT NULL,
    total        bigint NOT NULL,
    replayed     bigint NOT NULL,
    batch        text NOT NULL, -- the deliveries being replayed, separated by spaces
    finished_at  bigint NOT NULL,
    worker       text NOT NULL,
    leased_until bigint NOT NULL
);
CREATE INDEX recoveries_by_endpoint ON recoveries (endpoint_id, id);
CREATE UNIQUE INDEX recoveries_running ON recoveries (endpoint_id) WHERE status = 'running';

CREATE TABLE repairs (
    id           text COLLATE "C" PRIMARY KEY,
    request      text NOT NULL, -- JSON
    status       text NOT NULL,
    note         text NOT NULL,
    total        bigint NOT NULL, -- -1 until it is counted
    done         bigint NOT NULL,
    skipped      bigint NOT NULL,
    bookmark     text NOT NULL, -- where the next worker goes on
    finished_at  bigint NOT NULL,
    worker       text NOT NULL,
    leased_until bigint NOT NULL
);

-- Senders make no attempt for the deliveries that a row covers. Each row takes a revision of the catalogue.
CREATE TABLE cancellations (
    repair_id  text COLLATE "C" PRIMARY KEY,
    tenant     text COLLATE "C" NOT NULL, -- empty for all
    event_type text NOT NULL, -- a pattern, or empty for all
    since_at   bigint NOT NULL,
    until_at   bigint NOT NULL
);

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

-- What has been said and tried about each endpoint that has ever been failing or disabled by its profile.
CREATE TABLE incidents (
    endpoint_id  text COLLATE "C" PRIMARY KEY,
    state        text NOT NULL, -- JSON
    due_at       bigint NOT NULL, -- when to look again; 1 for at once, 0 for not until it is woken
    wakes        bigint NOT NULL, -- tells a worker that it was woken meanwhile
    leased_until bigint NOT NULL
);
CREATE INDEX incidents_due ON incidents (due_at) WHERE due_at > 0;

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
    replayed        smallint NOT NULL -- 1 if it needs no replay: it has one, is a test, or was cancelled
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

-- Each endpoint's attempts, tests apart, by the minute and by the hour. Time leads
-- the key, so that new rows land together and old ones leave as a range.
CREATE TABLE rollups (
    span_ms         bigint NOT NULL,
    start_at        bigint NOT NULL,
    endpoint_id     text COLLATE "C" NOT NULL,
    delivered       bigint NOT NULL,
    failed          bigint NOT NULL,
    duration_ms     bigint NOT NULL, -- of all together
    max_duration_ms bigint NOT NULL,
    PRIMARY KEY (span_ms, start_at, endpoint_id)
) WITH (fillfactor = 70);

CREATE TABLE dead_letters (
    id               text COLLATE "C" PRIMARY KEY,
    tenant           text COLLATE "C" NOT NULL, -- if the record names one
    reason           text NOT NULL,
    source_topic     text NOT NULL,
    source_partition integer NOT NULL,
    source_offset    bigint NOT NULL,
    truncated        smallint NOT NULL,
    record_headers   text NOT NULL, -- JSON
    record_key       bytea,
    record_value     bytea,
    republished_at   bigint NOT NULL DEFAULT 0
);
-- Each scrape counts these, and should not have to read their payloads.
CREATE INDEX dead_letters_waiting ON dead_letters (id) WHERE republished_at = 0;
