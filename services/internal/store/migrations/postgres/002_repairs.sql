-- +goose Up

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

ALTER TABLE dead_letters ADD COLUMN republished_at bigint NOT NULL DEFAULT 0;
