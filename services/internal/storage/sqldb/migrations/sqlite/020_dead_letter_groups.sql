-- +goose Up

-- The columns are explained in PostgreSQL's migration.
ALTER TABLE dead_letters ADD COLUMN group_id TEXT NOT NULL DEFAULT '';
ALTER TABLE dead_letters ADD COLUMN republished_from TEXT NOT NULL DEFAULT '';
ALTER TABLE dead_letters ADD COLUMN claimed_until INTEGER NOT NULL DEFAULT 0;
ALTER TABLE dead_letters ADD COLUMN corrected_event_id TEXT NOT NULL DEFAULT '';
ALTER TABLE dead_letters ADD COLUMN corrected_tenants TEXT NOT NULL DEFAULT '';
CREATE INDEX dead_letters_by_tenant ON dead_letters (tenant, id);
CREATE INDEX dead_letters_waiting_by_tenant ON dead_letters (tenant, id) WHERE republished_at = 0;
CREATE INDEX dead_letters_by_group ON dead_letters (group_id, id);
CREATE INDEX dead_letters_waiting_by_group ON dead_letters (group_id, id) WHERE republished_at = 0;
CREATE INDEX dead_letters_waiting_by_group_and_tenant ON dead_letters (group_id, tenant, id, republished_at) WHERE republished_at = 0;
-- The groups are counted from this index alone.
CREATE INDEX dead_letters_by_group_and_tenant ON dead_letters (group_id, tenant, id, republished_at);
CREATE INDEX dead_letters_republished_from ON dead_letters (republished_from) WHERE republished_from <> '';
CREATE INDEX dead_letters_corrected ON dead_letters (corrected_event_id) WHERE corrected_event_id <> '';

ALTER TABLE repairs ADD COLUMN actor_id TEXT NOT NULL DEFAULT '';
ALTER TABLE repairs ADD COLUMN actor_name TEXT NOT NULL DEFAULT '';
ALTER TABLE repairs ADD COLUMN held_until INTEGER NOT NULL DEFAULT 0;
ALTER TABLE repairs ADD COLUMN dry_run_id TEXT NOT NULL DEFAULT '';
CREATE UNIQUE INDEX repairs_by_dry_run ON repairs (dry_run_id) WHERE dry_run_id <> '';
