-- The PostgreSQL migration says what this is for.

-- +goose Up
CREATE TABLE payload_removals (
    tenant         TEXT NOT NULL,
    event_id       TEXT NOT NULL,
    id_prefix      TEXT NOT NULL,
    first_kept_ref TEXT NOT NULL,
    removed_at     INTEGER NOT NULL,
    sweep_at       INTEGER NOT NULL,
    swept_at       INTEGER NOT NULL,
    PRIMARY KEY (tenant, event_id)
) STRICT;
CREATE INDEX payload_removals_by_prefix ON payload_removals (id_prefix);
CREATE INDEX payload_removals_by_ref ON payload_removals (first_kept_ref);
CREATE INDEX payload_removals_by_sweep ON payload_removals (sweep_at, swept_at);

ALTER TABLE dead_letters ADD COLUMN event_ref TEXT NOT NULL DEFAULT '';
ALTER TABLE dead_letters ADD COLUMN event_id TEXT NOT NULL DEFAULT '';
ALTER TABLE dead_letters ADD COLUMN event_type TEXT NOT NULL DEFAULT '';
ALTER TABLE dead_letters ADD COLUMN payload_removed INTEGER NOT NULL DEFAULT 0;
CREATE INDEX dead_letters_by_event ON dead_letters (tenant, event_id);
CREATE INDEX dead_letters_unidentified ON dead_letters (id) WHERE event_ref = '';
CREATE INDEX dead_letters_with_payload ON dead_letters (id, event_type) WHERE payload_removed = 0;
