-- +goose Up

ALTER TABLE events ADD COLUMN ordering_key TEXT NOT NULL DEFAULT '';
