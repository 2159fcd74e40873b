-- +goose Up

-- Waits for a backup outside the lock's queue, in which it would hold up the projector.
-- +goose StatementBegin
DO $$
BEGIN
    LOOP
        BEGIN
            LOCK TABLE dead_letters NOWAIT;
            EXIT;
        EXCEPTION WHEN lock_not_available THEN
            PERFORM pg_sleep(0.1);
        END;
    END LOOP;
END $$;
-- +goose StatementEnd

ALTER TABLE dead_letters
    -- Empty until the projector has read a row that an earlier release stored, or whose reason has changed.
    ADD COLUMN group_id text COLLATE "C" NOT NULL DEFAULT '',
    -- The dead letter that this one's record was published from.
    ADD COLUMN republished_from text COLLATE "C" NOT NULL DEFAULT '',
    -- Until then, one request or repair is publishing it.
    ADD COLUMN claimed_until bigint NOT NULL DEFAULT 0,
    -- The event that was published in its place, and its tenants, with a comma on both sides of each.
    ADD COLUMN corrected_event_id text COLLATE "C" NOT NULL DEFAULT '',
    ADD COLUMN corrected_tenants text NOT NULL DEFAULT '';
CREATE INDEX dead_letters_by_tenant ON dead_letters (tenant, id);
CREATE INDEX dead_letters_waiting_by_tenant ON dead_letters (tenant, id) WHERE republished_at = 0;
CREATE INDEX dead_letters_by_group ON dead_letters (group_id, id);
CREATE INDEX dead_letters_waiting_by_group ON dead_letters (group_id, id) WHERE republished_at = 0;
CREATE INDEX dead_letters_waiting_by_group_and_tenant ON dead_letters (group_id, tenant, id, republished_at) WHERE republished_at = 0;
-- The groups are counted from this index alone.
CREATE INDEX dead_letters_by_group_and_tenant ON dead_letters (group_id, tenant, id, republished_at);
CREATE INDEX dead_letters_republished_from ON dead_letters (republished_from) WHERE republished_from <> '';
CREATE INDEX dead_letters_corrected ON dead_letters (corrected_event_id) WHERE corrected_event_id <> '';

ALTER TABLE repairs ADD COLUMN actor_id text NOT NULL DEFAULT '';
ALTER TABLE repairs ADD COLUMN actor_name text NOT NULL DEFAULT '';
-- Takes over from leased_until, which now keeps the first release from running the job.
ALTER TABLE repairs ADD COLUMN held_until bigint NOT NULL DEFAULT 0;
-- The dry run that a repair confirms. It can be confirmed only once.
ALTER TABLE repairs ADD COLUMN dry_run_id text NOT NULL DEFAULT '';
CREATE UNIQUE INDEX repairs_by_dry_run ON repairs (dry_run_id) WHERE dry_run_id <> '';
