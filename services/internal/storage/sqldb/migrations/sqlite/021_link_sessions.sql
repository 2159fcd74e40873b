-- The PostgreSQL migration says what this is for.

-- +goose Up
ALTER TABLE portal_links ADD COLUMN session_hash BLOB;
ALTER TABLE portal_links ADD COLUMN proof BLOB;
