-- The PostgreSQL migration says what these are for.

-- +goose Up
ALTER TABLE events ADD COLUMN payload_version TEXT NOT NULL DEFAULT '';
ALTER TABLE events ADD COLUMN forwarded_headers BLOB;
ALTER TABLE deliveries ADD COLUMN first_request BLOB;
ALTER TABLE deliveries ADD COLUMN error BLOB;
ALTER TABLE attempts ADD COLUMN request BLOB;
