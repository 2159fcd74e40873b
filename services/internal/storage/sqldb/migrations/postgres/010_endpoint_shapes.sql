-- +goose Up

-- An endpoint's payload version and transform, if it has either. They are not columns of endpoints, because an earlier release saves an
-- endpoint by replacing its row, which would reset them. For the same reason there is no foreign key.
CREATE TABLE endpoint_shapes (
    endpoint_id     text COLLATE "C" PRIMARY KEY,
    payload_version text NOT NULL,
    transform       text NOT NULL
);

-- One row with the version of the endpoints that name none. It shows when a new config file would change what they get.
CREATE TABLE oldest_payload_version (
    id   smallint PRIMARY KEY CHECK (id = 1),
    name text NOT NULL
);
INSERT INTO oldest_payload_version VALUES (1, '');
