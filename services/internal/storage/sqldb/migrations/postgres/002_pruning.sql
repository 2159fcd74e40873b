-- +goose Up

-- Waits for a backup outside the lock's queue, in which it would hold up every query that came later.
-- +goose StatementBegin
DO $$
BEGIN
    LOOP
        BEGIN
            LOCK TABLE incidents NOWAIT;
            EXIT;
        EXCEPTION WHEN lock_not_available THEN
            PERFORM pg_sleep(0.1);
        END;
    END LOOP;
END $$;
-- +goose StatementEnd

-- Lists a tenant's event types, and finds the endpoints that had one.
CREATE INDEX streams_by_type ON streams (tenant, event_type, endpoint_id);

-- One row about the removal of endpoints' tombstones.
CREATE TABLE tombstone_pruning (
    migrated_at bigint NOT NULL, -- a tombstone's age counts from here at the earliest
    revision    bigint NOT NULL  -- the highest that a removed tombstone had
);
INSERT INTO tombstone_pruning VALUES (extract(epoch FROM now()) * 1000, 0);

ALTER TABLE incidents ADD COLUMN worker text NOT NULL DEFAULT '';
