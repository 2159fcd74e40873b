-- +goose Up

-- Waits for a backup outside the locks' queues, in which it would hold up the projector and every read of the log.
-- Busy projectors may never leave a gap, so it does queue, briefly, once it has seen that no transaction is a long one.
-- No table is rewritten or scanned, so the locks are held only for a moment.
-- +goose StatementBegin
DO $$
DECLARE
    holders CONSTANT text := 'SELECT COALESCE(array_agg(virtualtransaction), ''{}'') FROM pg_locks
        WHERE relation IN (''events''::regclass, ''deliveries''::regclass, ''attempts''::regclass)
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())';
    earlier text[];
    later text[];
BEGIN
    LOOP
        EXECUTE holders INTO later;
        BEGIN
            IF earlier IS NULL OR earlier && later THEN
                LOCK TABLE events, deliveries, attempts NOWAIT;
            ELSE
                -- Autovacuum gives way only to a lock that has waited for deadlock_timeout. This one holds up no reader or writer.
                SET LOCAL lock_timeout = '10s';
                LOCK TABLE events, deliveries, attempts IN SHARE UPDATE EXCLUSIVE MODE;
                SET LOCAL lock_timeout = '800ms';
                LOCK TABLE events, deliveries, attempts;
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

-- One row. Events and deliveries created from this time on are stored packed, which earlier releases cannot read.
-- A database that is in use gets a day, for the upgrade to finish or be rolled back.
CREATE TABLE log_format (packed_from bigint PRIMARY KEY);
INSERT INTO log_format SELECT CASE WHEN revision > 0 OR EXISTS (SELECT 1 FROM events)
    THEN (extract(epoch FROM now()) + 86400) * 1000 ELSE 0 END FROM catalog;

-- A JSON list, as the producer gave it. Null if there are none.
ALTER TABLE events ADD COLUMN search_keys bytea;

-- A packed first attempt that delivered is kept here, and not in attempts.
ALTER TABLE deliveries ADD COLUMN first_attempt bytea, ADD COLUMN first_response bytea;

-- The response's body of a packed attempt is kept apart, so that one statement can remove it.
ALTER TABLE attempts ADD COLUMN response bytea;

CREATE TABLE events_keys (
    folded_key text COLLATE "C" NOT NULL,
    tenant     text COLLATE "C" NOT NULL,
    ref        text COLLATE "C" NOT NULL,
    PRIMARY KEY (folded_key, tenant, ref)
) PARTITION BY RANGE (ref);
CREATE TABLE events_keys_default PARTITION OF events_keys DEFAULT;
CREATE INDEX events_keys_by_ref ON events_keys (ref);

-- How far payloads have expired, for each type that has had a retention of its own. The empty type is all others.
CREATE TABLE events_sweeps (
    event_type text COLLATE "C" PRIMARY KEY,
    due        text COLLATE "C" NOT NULL, -- the payloads of refs below this are due
    swept      text COLLATE "C" NOT NULL  -- the refs below this have been looked at
);

-- Events that changed after their payload may have come due, and need another look.
CREATE TABLE events_late (
    id  bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    ref text COLLATE "C" NOT NULL
);

-- What expired payloads have left unused in each day's partition of events.
CREATE TABLE events_unused (
    day_start bigint PRIMARY KEY,
    bytes     bigint NOT NULL,
    copied    text COLLATE "C" NOT NULL DEFAULT '' -- the last ref that a rewrite of the partition has copied
);
