-- +goose Up

-- Takes its locks as migration 007 does, and for the same reasons.
-- +goose StatementBegin
DO $$
DECLARE
    holders CONSTANT text := 'SELECT COALESCE(array_agg(virtualtransaction), ''{}'') FROM pg_locks
        WHERE relation IN (''events''::regclass)
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())';
    earlier text[];
    later text[];
BEGIN
    LOOP
        EXECUTE holders INTO later;
        BEGIN
            IF earlier IS NULL OR earlier && later THEN
                LOCK TABLE events NOWAIT;
            ELSE
                -- Autovacuum gives way only to a lock that has waited for deadlock_timeout. This one holds up no reader or writer.
                SET LOCAL lock_timeout = '10s';
                LOCK TABLE events IN SHARE UPDATE EXCLUSIVE MODE;
                SET LOCAL lock_timeout = '800ms';
                LOCK TABLE events;
            END IF;
            EXIT;
        EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
            earlier := later;
            PERFORM pg_sleep(2);
        END;
    END LOOP;
    SET LOCAL lock_timeout TO DEFAULT;
END $$;
-- +goose StatementEnd

ALTER TABLE events ADD COLUMN ordering_key text NOT NULL DEFAULT '';

-- A partition that is being rewritten has a copy, which must have the same columns.
-- +goose StatementBegin
DO $$
DECLARE
    name text;
BEGIN
    FOR name IN SELECT relname FROM pg_class WHERE relname ~ '^events_[0-9]{8}_copy$' AND pg_table_is_visible(oid) LOOP
        EXECUTE format('ALTER TABLE %I ADD COLUMN ordering_key text NOT NULL DEFAULT %L', name, '');
    END LOOP;
END $$;
-- +goose StatementEnd
