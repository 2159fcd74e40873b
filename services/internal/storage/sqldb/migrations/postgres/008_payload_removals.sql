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

-- A row keeps an event's payload out of the log and the dead letters, for as long as Kafka could bring it back.
CREATE TABLE payload_removals (
    tenant         text COLLATE "C" NOT NULL,
    event_id       text COLLATE "C" NOT NULL, -- as it was asked for
    id_prefix      text COLLATE "C" NOT NULL, -- how the id's converted forms begin
    first_kept_ref text COLLATE "C" NOT NULL, -- later publications keep their payloads
    removed_at     bigint NOT NULL,
    sweep_at       bigint NOT NULL, -- when to repeat the removal, or 0 once the event has left the log
    swept_at       bigint NOT NULL,
    PRIMARY KEY (tenant, event_id)
);
CREATE INDEX payload_removals_by_prefix ON payload_removals (id_prefix);
CREATE INDEX payload_removals_by_ref ON payload_removals (first_kept_ref);
CREATE INDEX payload_removals_by_sweep ON payload_removals (sweep_at, swept_at);

-- The event that a dead letter holds, as far as that can be read. event_ref is empty until it has been tried.
ALTER TABLE dead_letters
    ADD COLUMN event_ref text COLLATE "C" NOT NULL DEFAULT '',
    ADD COLUMN event_id text COLLATE "C" NOT NULL DEFAULT '',
    ADD COLUMN event_type text COLLATE "C" NOT NULL DEFAULT '',
    ADD COLUMN payload_removed smallint NOT NULL DEFAULT 0;
CREATE INDEX dead_letters_by_event ON dead_letters (tenant, event_id);
CREATE INDEX dead_letters_unidentified ON dead_letters (id) WHERE event_ref = '';
CREATE INDEX dead_letters_with_payload ON dead_letters (id, event_type) WHERE payload_removed = 0;
