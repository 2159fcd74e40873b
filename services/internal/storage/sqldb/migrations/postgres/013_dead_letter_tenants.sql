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

-- The tenants of a dead letter's list that have not been erased, as ,a,b,. Its tenant column then has *.
ALTER TABLE dead_letters ADD COLUMN tenants text COLLATE "C" NOT NULL DEFAULT '';
