-- +goose Up

-- When each source first ran, and the topics that it had then. Its start applies to those.
CREATE TABLE source_runs (
    source     text PRIMARY KEY, -- a hash of the source's name, topic or pattern, and start
    started_at bigint NOT NULL,
    topics     text NOT NULL     -- JSON, by topic
);

-- Where each source begins in a topic that has several. The topic's own position is in sources.
CREATE TABLE source_starts (
    topic    text NOT NULL,
    label    text NOT NULL,
    topic_id text NOT NULL,
    offsets  text NOT NULL, -- JSON, by partition
    PRIMARY KEY (topic, label)
);

-- Why sources are not read, for the status. Fan-out renews a row while the problem lasts.
CREATE TABLE source_problems (
    source      text NOT NULL,
    reason      text NOT NULL,
    cause       text NOT NULL,
    since       bigint NOT NULL,
    reported_at bigint NOT NULL,
    PRIMARY KEY (source, reason)
);
