-- +goose Up

-- Waits for a backup outside the lock's queue, in which it would hold up every page of the portal.
-- +goose StatementBegin
DO $$
BEGIN
    LOOP
        BEGIN
            LOCK TABLE portal_links NOWAIT;
            EXIT;
        EXCEPTION WHEN lock_not_available THEN
            PERFORM pg_sleep(0.1);
        END;
    END LOOP;
END $$;
-- +goose StatementEnd

-- Only for a portal that staff opened for themselves: the console session with which it ends, and a proof like that session's.
ALTER TABLE portal_links ADD COLUMN session_hash bytea, ADD COLUMN proof bytea;
