-- +goose Up

-- An endpoint's payload version and transform, if it has either. They are not columns of endpoints, because an earlier release saves an
-- endpoint by replacing its row, which would reset them. For the same reason there is no foreign key.
CREATE TABLE endpoint_shapes (
    endpoint_id     text COLLATE "C" PRIMARY KEY,
    payload_version text NOT NULL,
    transform       text NOT NULL
);

-- One row with the versions of the latest start. It shows when a new config file would change what an endpoint on "the oldest" gets.
CREATE TABLE payload_versions (
    id    smallint PRIMARY KEY CHECK (id = 1),
    names text NOT NULL -- oldest first, separated by spaces
);
INSERT INTO payload_versions VALUES (1, '');
