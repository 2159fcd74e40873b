-- +goose Up

-- A search across tenants knows the id, but not the tenant with which the other indexes begin.
CREATE INDEX dead_letters_by_event_id ON dead_letters (event_id);
CREATE INDEX endpoints_of_external_id ON endpoints (external_id, tenant) WHERE external_id <> '';
