-- +goose Up

-- The tenants of a dead letter's list that have not been erased, as ,a,b,. Its tenant column then has *.
ALTER TABLE dead_letters ADD COLUMN tenants TEXT NOT NULL DEFAULT '';
