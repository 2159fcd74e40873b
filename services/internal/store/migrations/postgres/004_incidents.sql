-- +goose Up

-- What has been said and tried about each endpoint that has ever been failing or disabled by its profile.
CREATE TABLE incidents (
    endpoint_id  text COLLATE "C" PRIMARY KEY,
    state        text NOT NULL, -- JSON
    due_at       bigint NOT NULL, -- when to look again; 1 for at once, 0 for not until it is woken
    wakes        bigint NOT NULL, -- tells a worker that it was woken meanwhile
    leased_until bigint NOT NULL
);
CREATE INDEX incidents_due ON incidents (due_at) WHERE due_at > 0;
