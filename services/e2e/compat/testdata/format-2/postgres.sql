SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.api_keys (
    id text NOT NULL COLLATE pg_catalog."C",
    key_hash bytea NOT NULL,
    name text NOT NULL,
    scopes text NOT NULL,
    tenant text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.attempts (
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    delivered smallint NOT NULL,
    attempt bytea NOT NULL,
    response bytea,
    request bytea
)
PARTITION BY RANGE (delivery_id);
CREATE TABLE public.attempts_20270101 (
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    delivered smallint NOT NULL,
    attempt bytea NOT NULL,
    response bytea,
    request bytea
);
CREATE TABLE public.attempts_20270102 (
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    delivered smallint NOT NULL,
    attempt bytea NOT NULL,
    response bytea,
    request bytea
);
CREATE TABLE public.attempts_20270103 (
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    delivered smallint NOT NULL,
    attempt bytea NOT NULL,
    response bytea,
    request bytea
);
CREATE TABLE public.attempts_20270104 (
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    delivered smallint NOT NULL,
    attempt bytea NOT NULL,
    response bytea,
    request bytea
);
CREATE TABLE public.attempts_default (
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    delivered smallint NOT NULL,
    attempt bytea NOT NULL,
    response bytea,
    request bytea
);
CREATE TABLE public.audit (
    id text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    actor_id text NOT NULL,
    actor_name text NOT NULL,
    action text NOT NULL,
    target text NOT NULL,
    fields text NOT NULL
);
CREATE TABLE public.backlog (
    source_partition integer NOT NULL,
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    source_offset bigint NOT NULL,
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    parked_at bigint NOT NULL,
    record bytea NOT NULL
);
CREATE TABLE public.cancellations (
    repair_id text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    event_type text NOT NULL,
    since_at bigint NOT NULL,
    until_at bigint NOT NULL
);
CREATE TABLE public.catalog (
    revision bigint NOT NULL
);
ALTER TABLE ONLY public.catalog REPLICA IDENTITY FULL;
CREATE TABLE public.console_sessions (
    token_hash bytea NOT NULL,
    actor_id text NOT NULL COLLATE pg_catalog."C",
    actor_name text NOT NULL,
    scope text NOT NULL,
    key_id text NOT NULL COLLATE pg_catalog."C",
    proof bytea NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.dead_letters (
    id text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL,
    source_topic text NOT NULL,
    source_partition integer NOT NULL,
    source_offset bigint NOT NULL,
    truncated smallint NOT NULL,
    record_headers text NOT NULL,
    record_key bytea,
    record_value bytea,
    republished_at bigint DEFAULT 0 NOT NULL,
    event_ref text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    event_id text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    event_type text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    payload_removed smallint DEFAULT 0 NOT NULL,
    tenants text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    group_id text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    republished_from text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    claimed_until bigint DEFAULT 0 NOT NULL,
    corrected_event_id text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    corrected_tenants text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.deliveries (
    id text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    event_ref text NOT NULL COLLATE pg_catalog."C",
    event_type text NOT NULL COLLATE pg_catalog."C",
    status smallint NOT NULL,
    reason smallint NOT NULL,
    attempt_count integer NOT NULL,
    next_attempt_at bigint NOT NULL,
    test smallint NOT NULL,
    replay_of text NOT NULL COLLATE pg_catalog."C",
    replayed_by text NOT NULL COLLATE pg_catalog."C",
    replayed smallint NOT NULL,
    first_attempt bytea,
    first_response bytea,
    first_request bytea,
    error bytea
)
PARTITION BY RANGE (id);
CREATE TABLE public.deliveries_20270101 (
    id text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    event_ref text NOT NULL COLLATE pg_catalog."C",
    event_type text NOT NULL COLLATE pg_catalog."C",
    status smallint NOT NULL,
    reason smallint NOT NULL,
    attempt_count integer NOT NULL,
    next_attempt_at bigint NOT NULL,
    test smallint NOT NULL,
    replay_of text NOT NULL COLLATE pg_catalog."C",
    replayed_by text NOT NULL COLLATE pg_catalog."C",
    replayed smallint NOT NULL,
    first_attempt bytea,
    first_response bytea,
    first_request bytea,
    error bytea
);
CREATE TABLE public.deliveries_20270102 (
    id text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    event_ref text NOT NULL COLLATE pg_catalog."C",
    event_type text NOT NULL COLLATE pg_catalog."C",
    status smallint NOT NULL,
    reason smallint NOT NULL,
    attempt_count integer NOT NULL,
    next_attempt_at bigint NOT NULL,
    test smallint NOT NULL,
    replay_of text NOT NULL COLLATE pg_catalog."C",
    replayed_by text NOT NULL COLLATE pg_catalog."C",
    replayed smallint NOT NULL,
    first_attempt bytea,
    first_response bytea,
    first_request bytea,
    error bytea
);
CREATE TABLE public.deliveries_20270103 (
    id text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    event_ref text NOT NULL COLLATE pg_catalog."C",
    event_type text NOT NULL COLLATE pg_catalog."C",
    status smallint NOT NULL,
    reason smallint NOT NULL,
    attempt_count integer NOT NULL,
    next_attempt_at bigint NOT NULL,
    test smallint NOT NULL,
    replay_of text NOT NULL COLLATE pg_catalog."C",
    replayed_by text NOT NULL COLLATE pg_catalog."C",
    replayed smallint NOT NULL,
    first_attempt bytea,
    first_response bytea,
    first_request bytea,
    error bytea
);
CREATE TABLE public.deliveries_20270104 (
    id text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    event_ref text NOT NULL COLLATE pg_catalog."C",
    event_type text NOT NULL COLLATE pg_catalog."C",
    status smallint NOT NULL,
    reason smallint NOT NULL,
    attempt_count integer NOT NULL,
    next_attempt_at bigint NOT NULL,
    test smallint NOT NULL,
    replay_of text NOT NULL COLLATE pg_catalog."C",
    replayed_by text NOT NULL COLLATE pg_catalog."C",
    replayed smallint NOT NULL,
    first_attempt bytea,
    first_response bytea,
    first_request bytea,
    error bytea
);
CREATE TABLE public.deliveries_default (
    id text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    event_ref text NOT NULL COLLATE pg_catalog."C",
    event_type text NOT NULL COLLATE pg_catalog."C",
    status smallint NOT NULL,
    reason smallint NOT NULL,
    attempt_count integer NOT NULL,
    next_attempt_at bigint NOT NULL,
    test smallint NOT NULL,
    replay_of text NOT NULL COLLATE pg_catalog."C",
    replayed_by text NOT NULL COLLATE pg_catalog."C",
    replayed smallint NOT NULL,
    first_attempt bytea,
    first_response bytea,
    first_request bytea,
    error bytea
);
CREATE TABLE public.ended_deliveries (
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    ended_at bigint NOT NULL
);
CREATE TABLE public.endpoint_modes (
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    kind smallint NOT NULL,
    ordered boolean NOT NULL,
    pinned_partition integer,
    batch_max_events integer NOT NULL,
    batch_max_wait integer NOT NULL,
    batch_max_bytes integer NOT NULL
);
CREATE TABLE public.endpoint_shapes (
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    payload_version text NOT NULL,
    transform text NOT NULL
);
CREATE TABLE public.endpoints (
    id text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    external_id text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL,
    contact_email text NOT NULL,
    event_types text NOT NULL,
    filter text NOT NULL,
    profile text NOT NULL,
    max_concurrency integer NOT NULL,
    rate_limit double precision NOT NULL,
    paused_at bigint NOT NULL,
    key_id text NOT NULL,
    destination bytea,
    epoch bigint NOT NULL,
    disabled_reason text NOT NULL,
    disabled_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    deleted_at bigint NOT NULL,
    revision bigint NOT NULL
);
CREATE TABLE public.erasures (
    tenant text NOT NULL COLLATE pg_catalog."C",
    erased_at bigint NOT NULL,
    purged_at bigint NOT NULL
);
CREATE TABLE public.events (
    ref text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    event_type text NOT NULL COLLATE pg_catalog."C",
    occurred_at text NOT NULL,
    data bytea NOT NULL,
    search_keys bytea,
    payload_version text DEFAULT ''::text NOT NULL,
    forwarded_headers bytea,
    ordering_key text DEFAULT ''::text NOT NULL
)
PARTITION BY RANGE (ref);
CREATE TABLE public.events_20270101 (
    ref text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    event_type text NOT NULL COLLATE pg_catalog."C",
    occurred_at text NOT NULL,
    data bytea NOT NULL,
    search_keys bytea,
    payload_version text DEFAULT ''::text NOT NULL,
    forwarded_headers bytea,
    ordering_key text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.events_20270102 (
    ref text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    event_type text NOT NULL COLLATE pg_catalog."C",
    occurred_at text NOT NULL,
    data bytea NOT NULL,
    search_keys bytea,
    payload_version text DEFAULT ''::text NOT NULL,
    forwarded_headers bytea,
    ordering_key text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.events_20270103 (
    ref text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    event_type text NOT NULL COLLATE pg_catalog."C",
    occurred_at text NOT NULL,
    data bytea NOT NULL,
    search_keys bytea,
    payload_version text DEFAULT ''::text NOT NULL,
    forwarded_headers bytea,
    ordering_key text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.events_20270104 (
    ref text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    event_type text NOT NULL COLLATE pg_catalog."C",
    occurred_at text NOT NULL,
    data bytea NOT NULL,
    search_keys bytea,
    payload_version text DEFAULT ''::text NOT NULL,
    forwarded_headers bytea,
    ordering_key text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.events_default (
    ref text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    event_type text NOT NULL COLLATE pg_catalog."C",
    occurred_at text NOT NULL,
    data bytea NOT NULL,
    search_keys bytea,
    payload_version text DEFAULT ''::text NOT NULL,
    forwarded_headers bytea,
    ordering_key text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.events_keys (
    folded_key text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    ref text NOT NULL COLLATE pg_catalog."C"
)
PARTITION BY RANGE (ref);
CREATE TABLE public.events_keys_20270101 (
    folded_key text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    ref text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.events_keys_20270102 (
    folded_key text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    ref text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.events_keys_20270103 (
    folded_key text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    ref text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.events_keys_20270104 (
    folded_key text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    ref text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.events_keys_default (
    folded_key text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    ref text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.events_late (
    id bigint NOT NULL,
    ref text NOT NULL COLLATE pg_catalog."C"
);
ALTER TABLE public.events_late ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.events_late_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.events_sweeps (
    event_type text NOT NULL COLLATE pg_catalog."C",
    due text NOT NULL COLLATE pg_catalog."C",
    swept text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.events_unused (
    day_start bigint NOT NULL,
    bytes bigint NOT NULL,
    copied text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.goose_db_version (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.goose_db_version ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.goose_db_version_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.incidents (
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    due_at bigint NOT NULL,
    wakes bigint NOT NULL,
    leased_until bigint NOT NULL,
    worker text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.key_queues (
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    source_partition integer NOT NULL,
    size bigint NOT NULL,
    ended bigint NOT NULL,
    next_position bigint NOT NULL,
    revision bigint NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE public.log_format (
    packed_from bigint NOT NULL
);
CREATE TABLE public.log_location (
    id smallint NOT NULL,
    stage text NOT NULL,
    has_tables smallint DEFAULT 0 NOT NULL,
    reports bigint DEFAULT 0 NOT NULL,
    last_reporter text DEFAULT ''::text NOT NULL,
    copied_ref text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    copied_events bigint DEFAULT 0 NOT NULL,
    expired_before bigint DEFAULT 0 NOT NULL,
    CONSTRAINT log_location_id_check CHECK ((id = 1))
);
CREATE TABLE public.mail_allowances (
    mailbox text NOT NULL COLLATE pg_catalog."C",
    mails text NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.payload_removals (
    tenant text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    id_prefix text NOT NULL COLLATE pg_catalog."C",
    first_kept_ref text NOT NULL COLLATE pg_catalog."C",
    removed_at bigint NOT NULL,
    sweep_at bigint NOT NULL,
    swept_at bigint NOT NULL
);
CREATE TABLE public.payload_versions (
    id smallint NOT NULL,
    names text NOT NULL,
    CONSTRAINT payload_versions_id_check CHECK ((id = 1))
);
CREATE TABLE public.portal_links (
    token_hash bytea NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    user_name text NOT NULL,
    read_only smallint NOT NULL,
    expires_at bigint NOT NULL,
    key_id text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    session_hash bytea,
    proof bytea
);
CREATE TABLE public.queued_deliveries (
    delivery_id text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    key_id text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    since bigint NOT NULL,
    due_at bigint NOT NULL,
    attempt integer NOT NULL,
    extra_attempts integer NOT NULL,
    handed_out bytea,
    record bytea NOT NULL
);
CREATE TABLE public.queued_keys (
    key_id text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    size bigint NOT NULL,
    due_at bigint NOT NULL,
    "position" bigint NOT NULL,
    attempt integer NOT NULL,
    moved_at bigint NOT NULL
);
CREATE TABLE public.recoveries (
    id text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    since_at bigint NOT NULL,
    until_at bigint NOT NULL,
    rate integer NOT NULL,
    dry_run smallint NOT NULL,
    revival smallint NOT NULL,
    status text NOT NULL,
    reason text NOT NULL,
    total bigint NOT NULL,
    replayed bigint NOT NULL,
    batch text NOT NULL,
    finished_at bigint NOT NULL,
    worker text NOT NULL,
    leased_until bigint NOT NULL
);
CREATE TABLE public.repairs (
    id text NOT NULL COLLATE pg_catalog."C",
    request text NOT NULL,
    status text NOT NULL,
    note text NOT NULL,
    total bigint NOT NULL,
    done bigint NOT NULL,
    skipped bigint NOT NULL,
    bookmark text NOT NULL,
    finished_at bigint NOT NULL,
    worker text NOT NULL,
    leased_until bigint NOT NULL,
    actor_id text DEFAULT ''::text NOT NULL,
    actor_name text DEFAULT ''::text NOT NULL,
    held_until bigint DEFAULT 0 NOT NULL,
    dry_run_id text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.rollups (
    span_ms bigint NOT NULL,
    start_at bigint NOT NULL,
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    delivered bigint NOT NULL,
    failed bigint NOT NULL,
    duration_ms bigint NOT NULL,
    max_duration_ms bigint NOT NULL,
    delivered_at bigint DEFAULT 0 NOT NULL,
    failed_at bigint DEFAULT 0 NOT NULL,
    filter_error_id text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C"
)
WITH (fillfactor='70');
CREATE TABLE public.shelves (
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    source_partition integer NOT NULL,
    size bigint NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE public.source_problems (
    source text NOT NULL,
    reason text NOT NULL,
    cause text NOT NULL,
    since bigint NOT NULL,
    reported_at bigint NOT NULL
);
CREATE TABLE public.source_readings (
    topic text NOT NULL,
    source_partition integer NOT NULL,
    last_offset bigint NOT NULL,
    first_offset bigint NOT NULL,
    read_at bigint NOT NULL
);
CREATE TABLE public.source_runs (
    source text NOT NULL,
    started_at bigint NOT NULL,
    topics text NOT NULL
);
CREATE TABLE public.source_starts (
    topic text NOT NULL,
    label text NOT NULL,
    topic_id text NOT NULL,
    offsets text NOT NULL
);
CREATE TABLE public.sources (
    topic text NOT NULL,
    topic_id text NOT NULL,
    offsets text NOT NULL
);
CREATE TABLE public.streams (
    tenant text NOT NULL COLLATE pg_catalog."C",
    endpoint_id text NOT NULL COLLATE pg_catalog."C",
    event_type text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.tombstone_pruning (
    migrated_at bigint NOT NULL,
    revision bigint NOT NULL
);
ALTER TABLE ONLY public.tombstone_pruning REPLICA IDENTITY FULL;
ALTER TABLE ONLY public.attempts ATTACH PARTITION public.attempts_20270101 FOR VALUES FROM ('dlv_3OGEefTZWOL6pJwxmKsZwFZNvpg') TO ('dlv_3OJ3mK3Wk9aJX4ZD6oHp6RMvWU4');
ALTER TABLE ONLY public.attempts ATTACH PARTITION public.attempts_20270102 FOR VALUES FROM ('dlv_3OJ3mK3Wk9aJX4ZD6oHp6RMvWU4') TO ('dlv_3OLstydTxupWEpBSRHh4GdAT78S');
ALTER TABLE ONLY public.attempts ATTACH PARTITION public.attempts_20270103 FOR VALUES FROM ('dlv_3OLstydTxupWEpBSRHh4GdAT78S') TO ('dlv_3OOi1dDRBg4iwZnhll6JQoy0hmq');
ALTER TABLE ONLY public.attempts ATTACH PARTITION public.attempts_20270104 FOR VALUES FROM ('dlv_3OOi1dDRBg4iwZnhll6JQoy0hmq') TO ('dlv_3ORX9HnOPRJveKPx6EVYb0lYIRE');
ALTER TABLE ONLY public.attempts ATTACH PARTITION public.attempts_default DEFAULT;
ALTER TABLE ONLY public.deliveries ATTACH PARTITION public.deliveries_20270101 FOR VALUES FROM ('dlv_3OGEefTZWOL6pJwxmKsZwFZNvpg') TO ('dlv_3OJ3mK3Wk9aJX4ZD6oHp6RMvWU4');
ALTER TABLE ONLY public.deliveries ATTACH PARTITION public.deliveries_20270102 FOR VALUES FROM ('dlv_3OJ3mK3Wk9aJX4ZD6oHp6RMvWU4') TO ('dlv_3OLstydTxupWEpBSRHh4GdAT78S');
ALTER TABLE ONLY public.deliveries ATTACH PARTITION public.deliveries_20270103 FOR VALUES FROM ('dlv_3OLstydTxupWEpBSRHh4GdAT78S') TO ('dlv_3OOi1dDRBg4iwZnhll6JQoy0hmq');
ALTER TABLE ONLY public.deliveries ATTACH PARTITION public.deliveries_20270104 FOR VALUES FROM ('dlv_3OOi1dDRBg4iwZnhll6JQoy0hmq') TO ('dlv_3ORX9HnOPRJveKPx6EVYb0lYIRE');
ALTER TABLE ONLY public.deliveries ATTACH PARTITION public.deliveries_default DEFAULT;
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_20270101 FOR VALUES FROM ('3OGEefTZWOL6pJwxmKsZwFZNvpg') TO ('3OJ3mK3Wk9aJX4ZD6oHp6RMvWU4');
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_20270102 FOR VALUES FROM ('3OJ3mK3Wk9aJX4ZD6oHp6RMvWU4') TO ('3OLstydTxupWEpBSRHh4GdAT78S');
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_20270103 FOR VALUES FROM ('3OLstydTxupWEpBSRHh4GdAT78S') TO ('3OOi1dDRBg4iwZnhll6JQoy0hmq');
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_20270104 FOR VALUES FROM ('3OOi1dDRBg4iwZnhll6JQoy0hmq') TO ('3ORX9HnOPRJveKPx6EVYb0lYIRE');
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_default DEFAULT;
ALTER TABLE ONLY public.events_keys ATTACH PARTITION public.events_keys_20270101 FOR VALUES FROM ('3OGEefTZWOL6pJwxmKsZwFZNvpg') TO ('3OJ3mK3Wk9aJX4ZD6oHp6RMvWU4');
ALTER TABLE ONLY public.events_keys ATTACH PARTITION public.events_keys_20270102 FOR VALUES FROM ('3OJ3mK3Wk9aJX4ZD6oHp6RMvWU4') TO ('3OLstydTxupWEpBSRHh4GdAT78S');
ALTER TABLE ONLY public.events_keys ATTACH PARTITION public.events_keys_20270103 FOR VALUES FROM ('3OLstydTxupWEpBSRHh4GdAT78S') TO ('3OOi1dDRBg4iwZnhll6JQoy0hmq');
ALTER TABLE ONLY public.events_keys ATTACH PARTITION public.events_keys_20270104 FOR VALUES FROM ('3OOi1dDRBg4iwZnhll6JQoy0hmq') TO ('3ORX9HnOPRJveKPx6EVYb0lYIRE');
ALTER TABLE ONLY public.events_keys ATTACH PARTITION public.events_keys_default DEFAULT;
INSERT INTO public.api_keys (id, key_hash, name, scopes, tenant) VALUES ('key_3OHEWXL5vroQKIYJ8GkiPhByyC4', '\x5687b17389ff90bd9e4a9b17a1601afe2ca74ff1bca10c19e4d5e0a61c11dfad', 'reader', 'read', '');
INSERT INTO public.api_keys (id, key_hash, name, scopes, tenant) VALUES ('key_3OHEXAIG1518LxJhz24MQytZerL', '\x9692b62122c883f63c70be6a50031c4ad8729eeba53013eb9693f5a94ff70629', 'support', 'support', '');
INSERT INTO public.attempts_20270101 (delivery_id, number, delivered, attempt, response, request) VALUES ('dlv_3OHEWHpOkYHK8RokIVYFVGOTbQj', 1, 0, '\x010801120c088004bac7ddd9061080049ddaaacd02180120012a4d54686520656e64706f696e7420616e737765726564203430302042616420526571756573743b206f6e6c792061203278782073746174757320636f756e74732061732064656c6976657265642e3281dd030a16cb830f21c7c0c0b13487078a121a9a048712229b0a88121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189971222cf82405b38853613e19fe0d4b11c4fbcf15eddefc00c4e60851a4670d0a49fc4dc764b121b9f0dbd2f6465768b1a4fbe87bf88c0831702720aa1100db8824bc2960ec23a6b088190031214a10231311229a019d4d6b4e23031e6830e02720fb8824bf2474d54', '\x4261642052657175657374', NULL);
INSERT INTO public.attempts_20270101 (delivery_id, number, delivered, attempt, response, request) VALUES ('dlv_3OHEWHpOkYHKHuDkGDGZNZJ86ff', 1, 0, '\x010801120c088004bac7ddd906108004c7bec9cd02180120012a5554686520656e64706f696e7420616e73776572656420353033205365727669636520556e617661696c61626c653b206f6e6c792061203278782073746174757320636f756e74732061732064656c6976657265642e328185040a16cb830f21c7c0c0b13486078a12170a0f582d41636d65b50487121f0a11582d41636d65b60a88121a0a14582d41636d652d4576656e742d56657273696f6e1202763112350a12582d41636d65b71f85121c0a17582d41636d65b80131126e0a0f582d4f6c64b95b76303d8456a114b65918cc999e086a6406de86dbfd7a95db01d836e6cd0e5ee335ea3db566a1203bdddde3dea31e1414e1d8f61d0f869d4de292dd56355a8d4cb9a374a03a0c3d3d12180a0a582d4f6c642d54797065120a8812640a10582d41636d65b950743d820a7189971222cf8240f568e7abc592f94a5a45c2796557c93e481076f53f50a70b2b7b1a9b6fb27adf121f9f1141636d652dbc732f312e308b3a6b0881f7031214a10231391229a019d4d6b4e23031e6830e02720fb8824bf2474d54', '\x5365727669636520556e617661696c61626c65', NULL);
INSERT INTO public.attempts_20270101 (delivery_id, number, delivered, attempt, response, request) VALUES ('dlv_3OHEWPXlDchmR6pfiuAPP1KIW7o', 1, 0, '\x010801120c088004bbc7ddd90610800482da99d80120012a4d54686520656e64706f696e7420616e737765726564203430302042616420526571756573743b206f6e6c792061203278782073746174757320636f756e74732061732064656c6976657265642e3281dd030a16cb830f21c7c0c0b13487078a121a9a046a736f6e12229b0a6f726465722e70616964121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189971232cf8240d7b045fe4f08c5f37f948ee9ca755158dce87f0b3b64f21499c1f6d41bc4990e121b9f0dbd2f6465768b1a4fbe6a736f6ebf6f726465722e70616964c0831702720aa1100db8824bc2960ec23a6b088190031214a10231311229a019d4d6b4e23031e6830e02720fb8824bf3474d54', '\x4261642052657175657374', NULL);
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWA0ZaAFFIaJb1rSBVpmEn7W', 'globex', 'root', '--api-key', 'endpoint.create', 'ep_3OHEWA0WWflF90nZ1BO5kWniha3', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWA0c3fJgw8HY6gEfC6gqZ4Y', 'initech', 'root', '--api-key', 'endpoint.create', 'ep_3OHEWA0bqb1eige54H1Ox4zNE4O', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWA3e2maiRP0Pkx3cjUkgsAL', 'globex', 'root', '--api-key', 'event.send', 'dlv_3OHEWA3bk9bekh0iLw2aDczT4am', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWHm0di3D5Fm2jVUKx2vOHZG', 'initech', 'root', '--api-key', 'event.copy', 'misspelled', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWHoxOAggs16YoQzPYFg9nY1', 'acme', 'root', '--api-key', 'endpoint.create', 'ep_3OHEWHowliX3S5t0uASwfDxsEU2', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWHozLOSvHUVgKuULW7SfDwB', 'acme', 'root', '--api-key', 'endpoint.create', 'ep_3OHEWHozJQwLJyEG1C1SKn5Ay5Z', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWHp0BgGScbKsBBciu3f5mxo', 'acme', 'root', '--api-key', 'endpoint.create', 'ep_3OHEWHp0CvM3nGCzzvcPnVZ2vRI', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWHp1Jr83i91nZZlDyR5uMbC', 'acme', 'root', '--api-key', 'endpoint.disable', 'ep_3OHEWHp0CvM3nGCzzvcPnVZ2vRI', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWHp3MINgr0gNoaVnfzkwydO', 'acme', 'root', '--api-key', 'endpoint.create', 'ep_3OHEWHp32ROVPV1f7Lx4dckzC23', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWHp4pPkgXx0VIZ7sBi9f5tQ', 'acme', 'root', '--api-key', 'endpoint.create', 'ep_3OHEWHp4SP6bZlEJ1bIQ02jFJMn', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWHp5P4HpD3wlbLy2xQw8CCL', 'acme', 'root', '--api-key', 'endpoint.pause', 'ep_3OHEWHp4SP6bZlEJ1bIQ02jFJMn', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWHp6fIuFwv40N6jN64axXMb', 'acme', 'root', '--api-key', 'endpoint.create', 'ep_3OHEWHp6ViMmtsO2pYd3Nh8qsL1', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWHp98fA3EOZzpGvRZlQyRio', 'acme', 'root', '--api-key', 'endpoint.pause', 'ep_3OHEWHp6ViMmtsO2pYd3Nh8qsL1', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWHpAsWuQ47RsDUrid5jVbdR', 'acme', 'root', '--api-key', 'endpoint.create', 'ep_3OHEWHpACMee51xai8wjtU0CHyv', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWHpBmhzChcCgE83gIhGQs1T', 'acme', 'root', '--api-key', 'endpoint.pause', 'ep_3OHEWHpACMee51xai8wjtU0CHyv', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWHpCy03Yr5uTtkmrqPjU24g', 'acme', 'root', '--api-key', 'endpoint.create', 'ep_3OHEWHpD7zRkc8m68sfYPX2MLff', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWHpDOh2wI90DVfVJqjsq4xh', 'acme', 'root', '--api-key', 'endpoint.pause', 'ep_3OHEWHpD7zRkc8m68sfYPX2MLff', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWHpFA7GGp5pEGBGCzCcsjHW', 'acme', 'root', '--api-key', 'endpoint.create', 'ep_3OHEWHpF8zJi8Iy7YDZImOqMlWE', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWPXjlJNO04NRGdUY9exp2cJ', 'acme', 'root', '--api-key', 'endpoint.pause', 'ep_3OHEWHpF8zJi8Iy7YDZImOqMlWE', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWPXsOxEIYvZQiCI69b9DeDB', 'acme', 'root', '--api-key', 'endpoint.recover', 'ep_3OHEWHozJQwLJyEG1C1SKn5Ay5Z', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWXL2l3BAmTc4mPMDCuTe5Ro', 'acme', 'root', '--api-key', 'endpoint.test', 'ep_3OHEWHowliX3S5t0uASwfDxsEU2', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWXL4ODBBilAOYtUV70jLCYj', 'acme', 'root', '--api-key', 'endpoint.rotate_secret', 'ep_3OHEWHp32ROVPV1f7Lx4dckzC23', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWXL6Yz45ZmktWHcEd4uZurG', '', 'root', '--api-key', 'key.create', 'key_3OHEWXL5vroQKIYJ8GkiPhByyC4', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWXL6r4HEgr1Otlpl3pW8yKs', '', 'root', '--api-key', 'repair.cancel', 'rep_3OHEWXL6rIIdyQeGCGyuGPBIvXp', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWXNtV1CjAx3b0VGb1LUYFjw', 'acme', 'root', '--api-key', 'endpoint.read_secret', 'ep_3OHEWHowliX3S5t0uASwfDxsEU2', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWXNvsIrctZfpUT520oPkODP', 'acme', 'root', '--api-key', 'endpoint.read_secret', 'ep_3OHEWHp32ROVPV1f7Lx4dckzC23', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWXOCysufMfyYPVJi7bFwoDh', 'shop', 'root', '--api-key', 'endpoint.create', 'ep_3OHEWXOCFsRikrA3ZzKr2EUVZ4z', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWf7xixoLAWezdYcbE0RFOGT', 'shop', 'root', '--api-key', 'payload.remove', 'removed', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWmyDMj7Oc7529oujwtlmlxF', 'billing', 'root', '--api-key', 'endpoint.create', 'ep_3OHEWmyCTVspZLehDlr37EweKhM', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWmyF5LSpEZVCVnUXdPujVpP', 'billing', 'root', '--api-key', 'endpoint.create', 'ep_3OHEWmyDoUHwUsIehG4xfztBvXh', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWmyFuOn29GMwPOsL16tBcff', 'billing', 'root', '--api-key', 'endpoint.create', 'ep_3OHEWmyFH5xan3xtfk2pBh1WzA4', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWmyHGAIcx0LHkTM2rn3KZtW', 'billing', 'root', '--api-key', 'endpoint.create', 'ep_3OHEWmyGgbpni8mNtYGg5tm63eh', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWmyHcnWGNBhtZEtrsymTWdb', 'billing', 'root', '--api-key', 'endpoint.pause', 'ep_3OHEWmyGgbpni8mNtYGg5tm63eh', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWuiD5z4Y2W1TZjKIygYFN5I', 'bank', 'root', '--api-key', 'endpoint.create', 'ep_3OHEWuiDCarlHozxrEHOGfAG2fG', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWuiEa1gtPMhaeaoClpLbFV5', 'bank', 'root', '--api-key', 'endpoint.pause', 'ep_3OHEWuiDCarlHozxrEHOGfAG2fG', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWuiGtKifuxWb6JuTnW50FBf', 'bank', 'root', '--api-key', 'endpoint.create', 'ep_3OHEWuiG4q1ior4i7P6fX9DmsjH', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWuiGzQXrbJis1dskz8baF3Y', 'bank', 'root', '--api-key', 'endpoint.pause', 'ep_3OHEWuiG4q1ior4i7P6fX9DmsjH', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWul52Kw5RpPxrgUAmGSFFX3', 'stuck', 'root', '--api-key', 'endpoint.create', 'ep_3OHEWul5KUHDzApIRwSRmBtsOks', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWul66tq3Gt1IPBIPg1scKx0', 'stuck', 'root', '--api-key', 'endpoint.pause', 'ep_3OHEWul5KUHDzApIRwSRmBtsOks', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWuo7YSQw9NRrzudF3pgsQh2', 'stuck', 'root', '--api-key', 'delivery.give_up', 'dlv_3OHEWul6qSTDEnTPQLKqM0M4Mmh', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEWuoDiGXIHtf2NAZga7uovNM', 'puller', 'root', '--api-key', 'endpoint.create', 'ep_3OHEWuoDjFhn7iofb5RU5wghOtL', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEX2WzS9kAGueoB41q6Y285CQ', 'puller', 'root', '--api-key', 'endpoint.read_secret', 'ep_3OHEWuoDjFhn7iofb5RU5wghOtL', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEX2X20t9g9blwn1VVcotKFbe', 'secured', 'root', '--api-key', 'endpoint.create', 'ep_3OHEX2X0vboNVamc2vk4NiFCawH', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEX2X3iBCZK8tRNYGeQm1aY10', 'secured', 'root', '--api-key', 'endpoint.create', 'ep_3OHEX2X3n2f1lp3KCFtwoClHM9B', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEX2X67hIKQr7GnuSGUvCgY12', 'secured', 'root', '--api-key', 'endpoint.create', 'ep_3OHEX2X5cRqatJrjkARJ70pGLXY', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEX2Zce9T5qfC5TTOqXy9rnKq', 'nobody', 'root', '--api-key', 'dead_letter.correct', '3OHEX2XH7ulAAWoY4mLnb0zhPIF', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEXAIGTPdZuHGYdxZVqsB1rRO', '', 'root', '--api-key', 'key.create', 'key_3OHEXAIG1518LxJhz24MQytZerL', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEXAIHpyQK8sM7tH1fQk0lHRm', '', 'key_3OHEXAIG1518LxJhz24MQytZerL', 'support', 'console.sign_in', 'key_3OHEXAIG1518LxJhz24MQytZerL', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHEXAJBoohML3NznHEyL2o14jI', 'nobody', 'root', '--api-key', 'repair.republish', 'rep_3OHEXAJBajBB4AQakLs5ipGpW1x', '');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHEWHp4SP6bZlEJ1bIQ02jFJMn', 0, 'dlv_3OHEWHpG4CjVjD7cGt7Ttd1ew7k', 1798792122677, '\x0a1f646c765f334f48455748704734436a566a443763477437547464316577376b121e65705f334f484557487034535036625a6c454a3162495130326a464a4d6e1a1b334f48455748704734436a56747575744465665a6b72583063686122330a0461636d65120d6f726465722e637265617465641a0468747470220c08bac7ddd90610c0cbfabf022a046e756c6c4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (0, 'ep_3OHEWHp6ViMmtsO2pYd3Nh8qsL1', 7, 'dlv_3OHEWHpG4CjVb40cWTieohtnDyC', 1798792122677, '\x0a1f646c765f334f48455748704734436a5662343063575469656f68746e447943121e65705f334f48455748703656694d6d74734f32705964334e683871734c311a1b334f48455748704734436a56747575744465665a6b72583063686122330a0461636d65120d6f726465722e637265617465641a0468747470220c08bac7ddd90610c0cbfabf022a046e756c6c4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHEWHpACMee51xai8wjtU0CHyv', 1, 'dlv_3OHEWHpG4CjVj0w093TAXTSMVCz', 1798792122677, '\x0a1f646c765f334f48455748704734436a566a307730393354415854534d56437a121e65705f334f484557487041434d6565353178616938776a745530434879761a1b334f48455748704734436a56747575744465665a6b72583063686122330a0461636d65120d6f726465722e637265617465641a0468747470220c08bac7ddd90610c0cbfabf022a046e756c6c4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (0, 'ep_3OHEWHpD7zRkc8m68sfYPX2MLff', 8, 'dlv_3OHEWHpG4CjVv4x0v2Fbdc3zCQm', 1798792122677, '\x0a1f646c765f334f48455748704734436a5676347830763246626463337a43516d121e65705f334f484557487044377a526b63386d36387366595058324d4c66661a1b334f48455748704734436a56747575744465665a6b72583063686122330a0461636d65120d6f726465722e637265617465641a0468747470220c08bac7ddd90610c0cbfabf022a046e756c6c4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHEWHp4SP6bZlEJ1bIQ02jFJMn', 3, 'dlv_3OHEWHpOkYHK6LbInrjRxcZkukF', 1798792122698, '\x0a1f646c765f334f48455748704f6b59484b364c62496e726a5278635a6b756b46121e65705f334f484557487034535036625a6c454a3162495130326a464a4d6e1a1b334f48455748704f6b59484b4761795142787743714c7436716a55226f0a0461636d65120a6f726465722e706169641a046a736f6e220c08bac7ddd9061080a182c9022a437b22746f74616c223a2031392e39302c2022626967223a2031323334353637383930313233343536373839302c202274657874223a20223cc3bc5c75303030303e227d4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHEWHp4SP6bZlEJ1bIQ02jFJMn', 5, 'dlv_3OHEWHpPfDhjeePrnwdGB51RaEY', 1798792122700, '\x0a1f646c765f334f4845574870506644686a656550726e77644742353152614559121e65705f334f484557487034535036625a6c454a3162495130326a464a4d6e1a1b334f4845574870506644686a566764506965613738424d784d464a22480a0461636d65120d6f726465722e736869707065641a16636c6f75642d35363638373863306337643638326564220c08bac7ddd9061080aafcc9022a075b312c2020325d4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (0, 'ep_3OHEWHp6ViMmtsO2pYd3Nh8qsL1', 11, 'dlv_3OHEWHpOkYHKKz6nLheiXRwxB8r', 1798792122698, '\x0a1f646c765f334f48455748704f6b59484b4b7a366e4c68656958527778423872121e65705f334f48455748703656694d6d74734f32705964334e683871734c311a1b334f48455748704f6b59484b4761795142787743714c7436716a55226f0a0461636d65120a6f726465722e706169641a046a736f6e220c08bac7ddd9061080a182c9022a437b22746f74616c223a2031392e39302c2022626967223a2031323334353637383930313233343536373839302c202274657874223a20223cc3bc5c75303030303e227d4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (0, 'ep_3OHEWHp6ViMmtsO2pYd3Nh8qsL1', 15, 'dlv_3OHEWHpPfDhjb4qtbqGa3PvcR5b', 1798792122700, '\x0a1f646c765f334f4845574870506644686a623471746271476133507663523562121e65705f334f48455748703656694d6d74734f32705964334e683871734c311a1b334f4845574870506644686a566764506965613738424d784d464a22480a0461636d65120d6f726465722e736869707065641a16636c6f75642d35363638373863306337643638326564220c08bac7ddd9061080aafcc9022a075b312c2020325d4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHEWHpACMee51xai8wjtU0CHyv', 4, 'dlv_3OHEWHpOkYHKL7Qlm2HLO4Bkui1', 1798792122698, '\x0a1f646c765f334f48455748704f6b59484b4c37516c6d32484c4f34426b756931121e65705f334f484557487041434d6565353178616938776a745530434879761a1b334f48455748704f6b59484b4761795142787743714c7436716a55226f0a0461636d65120a6f726465722e706169641a046a736f6e220c08bac7ddd9061080a182c9022a437b22746f74616c223a2031392e39302c2022626967223a2031323334353637383930313233343536373839302c202274657874223a20223cc3bc5c75303030303e227d4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHEWHpACMee51xai8wjtU0CHyv', 6, 'dlv_3OHEWHpPfDhjWboFyYYLzxrfKi8', 1798792122700, '\x0a1f646c765f334f4845574870506644686a57626f467959594c7a7872664b6938121e65705f334f484557487041434d6565353178616938776a745530434879761a1b334f4845574870506644686a566764506965613738424d784d464a22480a0461636d65120d6f726465722e736869707065641a16636c6f75642d35363638373863306337643638326564220c08bac7ddd9061080aafcc9022a075b312c2020325d4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (0, 'ep_3OHEWHpD7zRkc8m68sfYPX2MLff', 12, 'dlv_3OHEWHpOkYHKPj6Bl2hgujOignj', 1798792122698, '\x0a1f646c765f334f48455748704f6b59484b506a36426c326867756a4f69676e6a121e65705f334f484557487044377a526b63386d36387366595058324d4c66661a1b334f48455748704f6b59484b4761795142787743714c7436716a55226f0a0461636d65120a6f726465722e706169641a046a736f6e220c08bac7ddd9061080a182c9022a437b22746f74616c223a2031392e39302c2022626967223a2031323334353637383930313233343536373839302c202274657874223a20223cc3bc5c75303030303e227d4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (0, 'ep_3OHEWHpD7zRkc8m68sfYPX2MLff', 16, 'dlv_3OHEWHpPfDhjQCQG4otRAUc4TxJ', 1798792122700, '\x0a1f646c765f334f4845574870506644686a51435147346f74524155633454784a121e65705f334f484557487044377a526b63386d36387366595058324d4c66661a1b334f4845574870506644686a566764506965613738424d784d464a22480a0461636d65120d6f726465722e736869707065641a16636c6f75642d35363638373863306337643638326564220c08bac7ddd9061080aafcc9022a075b312c2020325d4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHEWHp4SP6bZlEJ1bIQ02jFJMn', 7, 'dlv_3OHEWHpQZt85UQaXpk1bpmpoBYd', 1798792122714, '\x0a1f646c765f334f4845574870515a74383555516158706b3162706d706f425964121e65705f334f484557487034535036625a6c454a3162495130326a464a4d6e1a1b334f4845574870515a743835624936657557497367703075784262224f0a0461636d65120c6f726465722e7061636b65641a06736f75726365220608c0d490cd062a097b226e223a3165337d420276324a120a08582d53746174757312067061636b65645206736f7572636528015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (0, 'ep_3OHEWHp6ViMmtsO2pYd3Nh8qsL1', 18, 'dlv_3OHEWHpQZt85iL4oPb5vz08nhnF', 1798792122714, '\x0a1f646c765f334f4845574870515a743835694c346f506235767a30386e686e46121e65705f334f48455748703656694d6d74734f32705964334e683871734c311a1b334f4845574870515a743835624936657557497367703075784262224f0a0461636d65120c6f726465722e7061636b65641a06736f75726365220608c0d490cd062a097b226e223a3165337d420276324a120a08582d53746174757312067061636b65645206736f7572636528015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHEWHpACMee51xai8wjtU0CHyv', 8, 'dlv_3OHEWHpQZt85QhoI0zXj7U2D9dL', 1798792122714, '\x0a1f646c765f334f4845574870515a74383551686f49307a586a3755324439644c121e65705f334f484557487041434d6565353178616938776a745530434879761a1b334f4845574870515a743835624936657557497367703075784262224f0a0461636d65120c6f726465722e7061636b65641a06736f75726365220608c0d490cd062a097b226e223a3165337d420276324a120a08582d53746174757312067061636b65645206736f7572636528015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (0, 'ep_3OHEWHpD7zRkc8m68sfYPX2MLff', 19, 'dlv_3OHEWHpQZt85Kzyn0Ias0ckYFse', 1798792122714, '\x0a1f646c765f334f4845574870515a7438354b7a796e3049617330636b59467365121e65705f334f484557487044377a526b63386d36387366595058324d4c66661a1b334f4845574870515a743835624936657557497367703075784262224f0a0461636d65120c6f726465722e7061636b65641a06736f75726365220608c0d490cd062a097b226e223a3165337d420276324a120a08582d53746174757312067061636b65645206736f7572636528015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (0, 'ep_3OHEWmyGgbpni8mNtYGg5tm63eh', 22, 'dlv_3OHEWmyJGGs6t4aLsaqkAAcbGCl', 1798792126514, '\x0a1f646c765f334f4845576d794a474773367434614c7361716b4141636247436c121e65705f334f4845576d79476762706e69386d4e7459476735746d363365681a1b334f4845576d794a47477336595936555655354b56685a6e69495a223e0a0762696c6c696e67120c696e766f6963652e73656e741a027632220c08bec7ddd90610c0e9e0f1012a0f7b226964223a20313034322e35307d420276322801581a');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (0, 'ep_3OHEWHpF8zJi8Iy7YDZImOqMlWE', 33, 'dlv_3OHEWHpOkYHKHuDkGDGZNZJ86ff', 1798792137709, '\x0a1f646c765f334f48455748704f6b59484b4875446b4744475a4e5a4a38366666121e65705f334f484557487046387a4a693849793759445a496d4f714d6c57451a1b334f48455748704f6b59484b4761795142787743714c7436716a55226f0a0461636d65120a6f726465722e706169641a046a736f6e220c08bac7ddd9061080a182c9022a437b22746f74616c223a2031392e39302c2022626967223a2031323334353637383930313233343536373839302c202274657874223a20223cc3bc5c75303030303e227d420276312802320c08c9c7ddd906109ed892ce02');
INSERT INTO public.cancellations (repair_id, tenant, event_type, since_at, until_at) VALUES ('rep_3OHEWXL6rIIdyQeGCGyuGPBIvXp', '', 'other.*', 1577836800000, 1798792124090);
INSERT INTO public.catalog (revision) VALUES (36);
INSERT INTO public.console_sessions (token_hash, actor_id, actor_name, scope, key_id, proof, expires_at) VALUES ('\x8c0525c0966f7e73ebb66795135d0e5fa1bb3db37d3a0d89d4051660f561e687', 'key_3OHEXAIG1518LxJhz24MQytZerL', 'support', 'support', 'key_3OHEXAIG1518LxJhz24MQytZerL', '\xe16e7428b533a805293c3b491e9a92a4f28fd60a064d97d05e5e8c825de41a86', 4954508929069);
INSERT INTO public.dead_letters (id, tenant, reason, source_topic, source_partition, source_offset, truncated, record_headers, record_key, record_value, republished_at, event_ref, event_id, event_type, payload_removed, tenants, group_id, republished_from, claimed_until, corrected_event_id, corrected_tenants) VALUES ('3OHEWHpQ7YPtDgOXNeRMpk0NQBg', '', 'tenant: not valid JSON: it ends too early', 'e2e-arhljf7d2x.events', 1, 0, 0, 'null', '\x62726f6b656e', '\x7b2274656e616e74223a202261636d65ff', 0, '3OHEWHpQ7YPtDgOXNeRMpk0NQBg', 'evt_3OHEWHpQ7YPt0Y1CZn02oPEjWNA', '', 0, '', 'grp_b90323cf838d2553', '', 0, '', '');
INSERT INTO public.dead_letters (id, tenant, reason, source_topic, source_partition, source_offset, truncated, record_headers, record_key, record_value, republished_at, event_ref, event_id, event_type, payload_removed, tenants, group_id, republished_from, claimed_until, corrected_event_id, corrected_tenants) VALUES ('3OHEX2XH7ulAAWoY4mLnb0zhPIF', '', 'tenant: is required', 'e2e-arhljf7d2x.events', 0, 12, 0, 'null', '\x6f6e652d706172746974696f6e', '\x7b2274797065223a20227465726d732e6368616e676564222c20226964223a2022636f72726563746564222c202264617461223a20357d', 1798792128667, '3OHEX2XH7ulAAWoY4mLnb0zhPIF', 'corrected', 'terms.changed', 0, '', 'grp_35d32d4871f10a0f', '', 1798792158663, 'corrected', ',nobody,');
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWA0ftAbprn33nOdXAHyEIha', 'globex', 'ep_3OHEWA0WWflF90nZ1BO5kWniha3', '3OHEWA0ftAbq0A6xnJpCgQThwHV', 'terms.changed', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004b9c7ddd906108004eb8ab6e8013281e4030a16cb830f21c7c0c0b14452098a121a9a048712259b0d88121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189971212cf8240f91d96404ddf7098515e96e09b0ea6bacf2f816fba2db9b56d5448a938c50e18121b9f0dbd2f6465768b1a53be87bf88c0831802720aa1100db8824bc164e5c23a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8824bf1474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWA0ftAbq2LKfJTi3YEEwxnH', 'initech', 'ep_3OHEWA0bqb1eige54H1Ox4zNE4O', '3OHEWA0ftAbq949Tcc86iNzs9Ou', 'terms.changed', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004b9c7ddd906108004a5c7afe80118013281e4030a16cb830f21c7c0c0b14399018a121a9a048712259b0d88121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189971212cf824027465f16f00f443f83c9dd58a1dfe262912fccbfebc449e6bf88046d2aeff059121b9f0dbd2f6465768b1a53be87bf88c0831802720aa1100db8824bc164e5c23a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8824bf1474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWA0hiVSdyL3rkVJ0mAC3Tlf', 'initech', 'ep_3OHEWA0bqb1eige54H1Ox4zNE4O', '3OHEWA0hiVSeDGTdw6qSAeDIcsz', 'terms.changed', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004b9c7ddd906108004c5d1caeb013281ee030a16cb830f21c7c0c0b14399018a121f9a098712259b0d88121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189971212cf82407b273fef52d4d3afea0a6a5af2ec845d4c6623efefde172ed46f620ae44c5a3f121b9f0dbd2f6465768b1a58be87bf88c0831802720aa1100db8824bc164e9c23a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8824bf1474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWA0hiVSe89E5RfiTRsXNH5l', 'globex', 'ep_3OHEWA0WWflF90nZ1BO5kWniha3', '3OHEWA0hiVSdrZdfaVRALVbvrrV', 'terms.changed', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004b9c7ddd906108004b7d0c6eb013281ee030a16cb830f21c7c0c0b14452098a121f9a098712259b0d88121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189971212cf82401a76699b4de1c1445d3f1824f6897b0cc13b50ac401084cfa1e5f4015db07c24121b9f0dbd2f6465768b1a58be87bf88c0831802720aa1100db8824bc164e9c23a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8824bf1474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWA3bk9bekh0iLw2aDczT4am', 'globex', 'ep_3OHEWA0WWflF90nZ1BO5kWniha3', '3OHEWA0idAt394rVznaj4oQyPSw', 'stock.low', 4, 0, 1, 0, 0, 'dlv_3OHEWA3bk9bekh0iLw2aDczT4am', '', 0, '\x010801120c088004b9c7ddd906108004a68dab9e033281ec030a16cb830f21c7c0c0b14452098a12229a0c756e7375627363726962656412219b0973746f636b2e6c6f77121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189971212cf824030c027e7c6571cfa047be8e46348d80bd4a27fb7ec0aa071af78b381e0e8553d121b9f0dbd2f6465768b1a57be756e73756273637269626564bf73746f636b2e6c6f77c0831802720aa1100db8824bc174e1c23a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8824bf1474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHm04XcvIojdaQoShO1U7ff', 'initech', 'ep_3OHEWA0bqb1eige54H1Ox4zNE4O', '3OHEWHm04XcvJAjWYeKEJ7NP3PS', 'terms.changed', 4, 0, 1, 0, 0, '', '', 0, '\x010801120b088004bac7ddd906108003c491f66f3281f0030a16cb830f21c7c0c0b14399018a12209a0a8712259b0d88121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189971222cf82401e32d44191df6fd951f057382d3244c38c315078e0e2c960b5885bfd3e356038121b9f0dbd2f6465768b1a59be87bf88c0831802720aa1100db8824bc188e3c23a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8824bf2474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpG4CjVrC0P0vdbXB7X00R', 'acme', 'ep_3OHEWHowliX3S5t0uASwfDxsEU2', '3OHEWHpG4CjVtuutDefZkrX0cha', 'order.created', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004bac7ddd906108004b9a1b3c6023281b3040a1fcb830f21c7c0c0b1739601cc8a121c0a14bab5048712270a16bab60d88121f0a19ba2d4576656e742d56657273696f6e12027631123a0a17bab71f8512210a1cbab801311212b10487121fb20a820a71899712221271b35c7631612c84563cea70adbbca5925afdc119698983ecb2ff0741cf0115f17647f6d484bc7a44f14dafda193ab117260ff1d66e31cdee51e3f708cb81b327739fc64d7af443500083d3d121b9f0dbd2f6465768b1a46c388c4831802720aa1100db8824bc276e1c22a086481e4480c4781ad2d81fb3a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8824bf2474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpOkYHK6eXmCj2k6J5mJ2v', 'acme', 'ep_3OHEWHowliX3S5t0uASwfDxsEU2', '3OHEWHpOkYHKGayQBxwCqLt6qjU', 'order.paid', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004bac7ddd906108004add0e7d4023281ac040a1fcb830f21c7c0c0b1739601cc8a121c0a14bab5048712240a16bab60a88121f0a19ba2d4576656e742d56657273696f6e12027631123a0a17bab71f8512210a1cbab801311212b10487121fb20a820a71899712221271b35c7631612c8456359f6c94782f0b57135e27f7f9e20847a8b3c23a4ca72f6d2349c116e25823b939387ff0839f09f45afd10f8481632f24993b3390ec082fdc32a405ed2bd9203083d3d121b9f0dbd2f6465768b1a42c388c4831702720aa1100db8824bc2960ec22a086481e4480c4781ad2d81fb3a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8824bf2474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpPfDhjPqTvvk8KAnEo2Px', 'acme', 'ep_3OHEWHowliX3S5t0uASwfDxsEU2', '3OHEWHpPfDhjVgdPiea78BMxMFJ', 'order.shipped', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004bac7ddd906108004a8d082d9023281d7040a1fcb830f21c7c0c0b1739601cc8a122e0a14bab5168712270a16bab60d88121f0a19ba2d4576656e742d56657273696f6e12027631123a0a17bab71f8512210a1cbab801311224b11687121fb20a820a71899712221271b35c7631612c8456b3bc293b57633a1d74b4b2bbc8a68984f5ab7de85316bc1de49497a5f825f0bdf44a74e20da388775e493f3da3688e8871c0d7242ee1be7b678f704f9aacf303043d3d121b9f0dbd2f6465768b1a46c388c4831802720aa1100db8824bc296e2c22a086481e4480c4781ad2d81fb3a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8824bf2474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpQZt85UTbipVP1wxTvxyu', 'acme', 'ep_3OHEWHowliX3S5t0uASwfDxsEU2', '3OHEWHpQZt85bI6euWIsgp0uxBb', 'order.packed', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004bac7ddd90610800487e8f4e4023281c5040a1fcb830f21c7c0c0b1739601cc8a121e0a14bab5068712260a16bab60c88121f0a19ba2d4576656e742d56657273696f6e12027632123a0a17bab71f8512210a1cbab801311214b10687121fb20a820a71899712221271b35c7631612c845635c1bfc1117c381c88be9c38035a01b339831215bc9e9ac5b5e71fa4f9f83d380dc2cf636138dbdb679ef7f1919c3df2b4c5c08e193f9b9974486fe4de335903083d3d12120a08582d53746174757312067061636b6564121b9f0dbd2f6465768b1a41c388c4831402620aa3101db2000be0c22a086481e4480c4781ad2d81fb3a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8824bf2474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpG4CjVb40cWTieohtnDyC', 'acme', 'ep_3OHEWHp6ViMmtsO2pYd3Nh8qsL1', '3OHEWHpG4CjVtuutDefZkrX0cha', 'order.created', 1, 0, 0, 1798792122671, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpG4CjVj0w093TAXTSMVCz', 'acme', 'ep_3OHEWHpACMee51xai8wjtU0CHyv', '3OHEWHpG4CjVtuutDefZkrX0cha', 'order.created', 1, 0, 0, 1798792122671, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpG4CjVjD7cGt7Ttd1ew7k', 'acme', 'ep_3OHEWHp4SP6bZlEJ1bIQ02jFJMn', '3OHEWHpG4CjVtuutDefZkrX0cha', 'order.created', 1, 0, 0, 1798792122671, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpG4CjVv4x0v2Fbdc3zCQm', 'acme', 'ep_3OHEWHpD7zRkc8m68sfYPX2MLff', '3OHEWHpG4CjVtuutDefZkrX0cha', 'order.created', 1, 0, 0, 1798792122671, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpOkYHK6LbInrjRxcZkukF', 'acme', 'ep_3OHEWHp4SP6bZlEJ1bIQ02jFJMn', '3OHEWHpOkYHKGayQBxwCqLt6qjU', 'order.paid', 1, 0, 0, 1798792122690, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpOkYHK7Rz1njaAmuKg0EG', 'acme', 'ep_3OHEWHp0CvM3nGCzzvcPnVZ2vRI', '3OHEWHpOkYHKGayQBxwCqLt6qjU', 'order.paid', 2, 4, 0, 0, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpOkYHKHuDkGDGZNZJ86ff', 'acme', 'ep_3OHEWHpF8zJi8Iy7YDZImOqMlWE', '3OHEWHpOkYHKGayQBxwCqLt6qjU', 'order.paid', 1, 0, 1, 1798792137700, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpOkYHKKz6nLheiXRwxB8r', 'acme', 'ep_3OHEWHp6ViMmtsO2pYd3Nh8qsL1', '3OHEWHpOkYHKGayQBxwCqLt6qjU', 'order.paid', 1, 0, 0, 1798792122690, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpOkYHKL7Qlm2HLO4Bkui1', 'acme', 'ep_3OHEWHpACMee51xai8wjtU0CHyv', '3OHEWHpOkYHKGayQBxwCqLt6qjU', 'order.paid', 1, 0, 0, 1798792122690, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpOkYHKLiQcDtDHqxklrfC', 'acme', 'ep_3OHEWHp32ROVPV1f7Lx4dckzC23', '3OHEWHpOkYHKGayQBxwCqLt6qjU', 'order.paid', 2, 8, 0, 0, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpOkYHKPj6Bl2hgujOignj', 'acme', 'ep_3OHEWHpD7zRkc8m68sfYPX2MLff', '3OHEWHpOkYHKGayQBxwCqLt6qjU', 'order.paid', 1, 0, 0, 1798792122690, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpPfDhjQCQG4otRAUc4TxJ', 'acme', 'ep_3OHEWHpD7zRkc8m68sfYPX2MLff', '3OHEWHpPfDhjVgdPiea78BMxMFJ', 'order.shipped', 1, 0, 0, 1798792122692, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpPfDhjWboFyYYLzxrfKi8', 'acme', 'ep_3OHEWHpACMee51xai8wjtU0CHyv', '3OHEWHpPfDhjVgdPiea78BMxMFJ', 'order.shipped', 1, 0, 0, 1798792122692, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpPfDhjb4qtbqGa3PvcR5b', 'acme', 'ep_3OHEWHp6ViMmtsO2pYd3Nh8qsL1', '3OHEWHpPfDhjVgdPiea78BMxMFJ', 'order.shipped', 1, 0, 0, 1798792122692, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpPfDhjeePrnwdGB51RaEY', 'acme', 'ep_3OHEWHp4SP6bZlEJ1bIQ02jFJMn', '3OHEWHpPfDhjVgdPiea78BMxMFJ', 'order.shipped', 1, 0, 0, 1798792122692, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpQZt85Kzyn0Ias0ckYFse', 'acme', 'ep_3OHEWHpD7zRkc8m68sfYPX2MLff', '3OHEWHpQZt85bI6euWIsgp0uxBb', 'order.packed', 1, 0, 0, 1798792122694, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpQZt85QhoI0zXj7U2D9dL', 'acme', 'ep_3OHEWHpACMee51xai8wjtU0CHyv', '3OHEWHpQZt85bI6euWIsgp0uxBb', 'order.packed', 1, 0, 0, 1798792122694, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpQZt85UQaXpk1bpmpoBYd', 'acme', 'ep_3OHEWHp4SP6bZlEJ1bIQ02jFJMn', '3OHEWHpQZt85bI6euWIsgp0uxBb', 'order.packed', 1, 0, 0, 1798792122694, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpQZt85iL4oPb5vz08nhnF', 'acme', 'ep_3OHEWHp6ViMmtsO2pYd3Nh8qsL1', '3OHEWHpQZt85bI6euWIsgp0uxBb', 'order.packed', 1, 0, 0, 1798792122694, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWHpOkYHK8RokIVYFVGOTbQj', 'acme', 'ep_3OHEWHozJQwLJyEG1C1SKn5Ay5Z', '3OHEWHpOkYHKGayQBxwCqLt6qjU', 'order.paid', 3, 2, 1, 0, 0, '', 'dlv_3OHEWPXlDchmR6pfiuAPP1KIW7o', 1, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWPXlDchmR6pfiuAPP1KIW7o', 'acme', 'ep_3OHEWHozJQwLJyEG1C1SKn5Ay5Z', '3OHEWHpOkYHKGayQBxwCqLt6qjU', 'order.paid', 3, 2, 1, 0, 0, 'dlv_3OHEWHpOkYHK8RokIVYFVGOTbQj', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWXKzxd8kXa7pnFI7rESyHXw', 'acme', 'ep_3OHEWHowliX3S5t0uASwfDxsEU2', '3OHEWXL06DU7UGqEFhZSbHOzCHU', 'hookferry.test', 4, 0, 1, 0, 1, '', '', 1, '\x010801120b088004bcc7ddd90610800385e9822432819a050a1fcb830f21c7c0c0b1739601cc8a12370a14bab51f8712280a16bab60e88121f0a19ba2d4576656e742d56657273696f6e12027632123a0a17bab71f8512210a1cbab8013112210a19ba2d44656c69766572792d54657374120474727565122db11f87121fb20a820a71899712421271b35c7631612c84560afe6743f6b670ee749ecae97a632aa73fedfdcd50feb1e34ce6ffd2dc6e6d681cb196d8bbcedc36210fc96e9f8d4d5a60f1e979ad03488467e26e89879aa401003d3d121b9f0dbd2f6465768b1a47c388c4831802720aa1100db8824bc470e5c1220d2c2274657374223a747275657d2a086481e4480c4781ad2d81fb3a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8824bf4474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWXODTVuNVZDDeufnqgIk91S', 'shop', 'ep_3OHEWXOCFsRikrA3ZzKr2EUVZ4z', '3OHEWXODTVuNI5dkXpiZFq6TprS', 'order.created', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004bcc7ddd906108004bfa89efa0118013281e4030a16cb830f21c7c0c0b15333058a121a9a048712259b0d88121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189971242cf8240e08eb70dc56f25fa10b972a718918a9979a3249d42be78f6530f848f7db1d061121b9f0dbd2f6465768b1a53be87bf88c0831802720aa1100db8824bc415e2c23a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8824bf4474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWXOEqW2zIuQh87dN2kxNpJj', 'shop', 'ep_3OHEWXOCFsRikrA3ZzKr2EUVZ4z', '3OHEWXOEqW2z9gdn3OWjVCt6PXk', 'order.created', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004bcc7ddd9061080049f89c3fa013281ea030a16cb830f21c7c0c0b15333058a121d9a0772656d6f76656412259b0d6f726465722e63726561746564121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189971242cf82407d2c39346c178b76c45603ec0e7dd7a2c2aa028611e2e9b35c9847e67a1440d0121b9f0dbd2f6465768b1a56be72656d6f766564bf6f726465722e63726561746564c0831802720aa1100db8824bc415e5c23a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8824bf4474d54', NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWXOFlBTOBqiNf7tc6EtfNTk', 'shop', 'ep_3OHEWXOCFsRikrA3ZzKr2EUVZ4z', '3OHEWXOFlBTONiFyWHoTdJ65bpc', 'password.reset', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004bcc7ddd90610800486caf7fa013281ec030a16cb830f21c7c0c0b15333058a121d9a078712269b0e88121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189971242cf8240920cf1b9957689c6a33a00b51fcb0c3418665a26b6c89ee07f3e80fea34b1043121b9f0dbd2f6465768b1a57be87bf88c0831802720aa1100db8824bc415e7c23a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8824bf4474d54', NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWmyJGGs6t4aLsaqkAAcbGCl', 'billing', 'ep_3OHEWmyGgbpni8mNtYGg5tm63eh', '3OHEWmyJGGs6YY6UVU5KVhZniIZ', 'invoice.sent', 1, 0, 0, 1798792126507, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWmyJGGs6nymhzQdgmUrYDys', 'billing', 'ep_3OHEWmyDoUHwUsIehG4xfztBvXh', '3OHEWmyJGGs6YY6UVU5KVhZniIZ', 'invoice.sent', 3, 9, 0, 0, 0, '', '', 0, NULL, NULL, NULL, '\x6e6f2073756368206b65793a206d697373696e673b20746573742061206669656c642074686174206d6179206265206d697373696e67207769746820686173282920286c696e6520312c20636f6c756d6e203529');
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWmyJGGs6YChgN2bUAP5tG46', 'billing', 'ep_3OHEWmyCTVspZLehDlr37EweKhM', '3OHEWmyJGGs6YY6UVU5KVhZniIZ', 'invoice.sent', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004bec7ddd906108004a9a385f7011801328189030a16cb830f21c7c0c0b12445018a12189a02763212249b0c88121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189971262cf8240d81f87cb87702f1fd0ca8f2d558034c780dd163de436a37b50490a85ef9d603f121b9f0dbd2f6465768b3a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8824bf6474d54', '\x4f4b', '\x7b2274657874223a313034322e35307d', NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWmyJGGs6Yq3nSj9zI6hK9fY', 'billing', 'ep_3OHEWmyFH5xan3xtfk2pBh1WzA4', '3OHEWmyJGGs6YY6UVU5KVhZniIZ', 'invoice.sent', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004bec7ddd906108004e197a2f701328192011a5fbe7632bf88c0831802720aa1100db8824bc605e7222c2276657273696f6e223a227632c23a2c0a246261745f8220a309fdfe55277992b48716661e223c9c1001220276323281af030a16cb830f21c7c0c0b15389038a123a9a246261745f8220a309fdfe55277992b48716661e223c9c12279b0f686f6f6b66657272792e6261746368123d9c246261745f8220a309fdfe55277992b48716661e223c9c8d12190a14582d4c6f63616c6f792d42617463682d53697a6512013112679e50743d820a7189971262cf82404c88aab50e7641b23d232061b4231ad0168f967d20782942d2c6eb767388ab9b121b9f0dbd2f6465768b3a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8824bf6474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWuiL0qPpFPY3wugoyPvy486', 'bank', 'ep_3OHEWuiDCarlHozxrEHOGfAG2fG', '3OHEWuiL0qPpKyW8qJ18C5Xv4Nt', 'account.changed', 1, 0, 0, 1798792127095, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWuiL0qPpWXlngNyiuENBLBt', 'bank', 'ep_3OHEWuiG4q1ior4i7P6fX9DmsjH', '3OHEWuiL0qPpKyW8qJ18C5Xv4Nt', 'account.changed', 1, 0, 0, 1798792127095, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWuiP7qpdWjlTRdN7EFB42eB', 'bank', 'ep_3OHEWuiDCarlHozxrEHOGfAG2fG', '3OHEWuiP7qpdTOvbBtDJEqSJRes', 'account.changed', 1, 0, 0, 1798792127104, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWuiP7qpdbh0WZ7qrWfoQ0RD', 'bank', 'ep_3OHEWuiG4q1ior4i7P6fX9DmsjH', '3OHEWuiP7qpdTOvbBtDJEqSJRes', 'account.changed', 1, 0, 0, 1798792127104, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWuiQ2WG2g0L4OtngMaJPVwE', 'bank', 'ep_3OHEWuiG4q1ior4i7P6fX9DmsjH', '3OHEWuiQ2WG2yNkP8lEn5IZFXoG', 'account.changed', 1, 0, 0, 1798792127106, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWuiQ2WG2pfLbTdSRMOifGWc', 'bank', 'ep_3OHEWuiDCarlHozxrEHOGfAG2fG', '3OHEWuiQ2WG2yNkP8lEn5IZFXoG', 'account.changed', 1, 0, 0, 1798792127106, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWuiRPWOeLgXTbPyPoO2W3nh', 'bank', 'ep_3OHEWuiDCarlHozxrEHOGfAG2fG', '3OHEWuiRPWOeT4fK3vJiOpIIE6s', 'account.changed', 1, 0, 0, 1798792127109, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWuiRPWOea2kpLHgZXvnJ5Ak', 'bank', 'ep_3OHEWuiG4q1ior4i7P6fX9DmsjH', '3OHEWuiRPWOeT4fK3vJiOpIIE6s', 'account.changed', 1, 0, 0, 1798792127109, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWul6qSTDEnTPQLKqM0M4Mmh', 'stuck', 'ep_3OHEWul5KUHDzApIRwSRmBtsOks', '3OHEWul6qSTCrjlS7aFwHpwpMSt', 'account.changed', 3, 11, 0, 0, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWuoF4RSORsbNeV89pXjlKNq', 'puller', 'ep_3OHEWuoDjFhn7iofb5RU5wghOtL', '3OHEWuoF4RSOUDlqNedhgyCOWVi', 'account.changed', 1, 0, 0, 1798792127896, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHEWuoFz6sncHvWDtNRIYOXzxo', 'puller', 'ep_3OHEWuoDjFhn7iofb5RU5wghOtL', '3OHEWuoFz6snTw0hD1HJJnBuwD4', 'account.changed', 1, 0, 0, 1798792127898, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.ended_deliveries (delivery_id, endpoint_id, ended_at) VALUES ('dlv_3OHEWul6qSTDEnTPQLKqM0M4Mmh', 'ep_3OHEWul5KUHDzApIRwSRmBtsOks', 1798792127882);
INSERT INTO public.endpoint_modes (endpoint_id, kind, ordered, pinned_partition, batch_max_events, batch_max_wait, batch_max_bytes) VALUES ('ep_3OHEWmyFH5xan3xtfk2pBh1WzA4', 0, false, NULL, 1, 1000, 1048576);
INSERT INTO public.endpoint_modes (endpoint_id, kind, ordered, pinned_partition, batch_max_events, batch_max_wait, batch_max_bytes) VALUES ('ep_3OHEWuiDCarlHozxrEHOGfAG2fG', 0, true, 0, 0, 0, 0);
INSERT INTO public.endpoint_modes (endpoint_id, kind, ordered, pinned_partition, batch_max_events, batch_max_wait, batch_max_bytes) VALUES ('ep_3OHEWuiG4q1ior4i7P6fX9DmsjH', 0, true, 0, 1, 2000, 1048576);
INSERT INTO public.endpoint_modes (endpoint_id, kind, ordered, pinned_partition, batch_max_events, batch_max_wait, batch_max_bytes) VALUES ('ep_3OHEWul5KUHDzApIRwSRmBtsOks', 0, true, 1, 0, 0, 0);
INSERT INTO public.endpoint_modes (endpoint_id, kind, ordered, pinned_partition, batch_max_events, batch_max_wait, batch_max_bytes) VALUES ('ep_3OHEWuoDjFhn7iofb5RU5wghOtL', 1, true, 0, 0, 0, 0);
INSERT INTO public.endpoint_modes (endpoint_id, kind, ordered, pinned_partition, batch_max_events, batch_max_wait, batch_max_bytes) VALUES ('ep_3OHEX2X3n2f1lp3KCFtwoClHM9B', 2, false, NULL, 0, 0, 0);
INSERT INTO public.endpoint_modes (endpoint_id, kind, ordered, pinned_partition, batch_max_events, batch_max_wait, batch_max_bytes) VALUES ('ep_3OHEX2X5cRqatJrjkARJ70pGLXY', 3, false, NULL, 0, 0, 0);
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEWA0WWflF90nZ1BO5kWniha3', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEWA0bqb1eige54H1Ox4zNE4O', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEWHowliX3S5t0uASwfDxsEU2', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEWHozJQwLJyEG1C1SKn5Ay5Z', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEWHp0CvM3nGCzzvcPnVZ2vRI', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEWHp4SP6bZlEJ1bIQ02jFJMn', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEWHp6ViMmtsO2pYd3Nh8qsL1', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEWHpACMee51xai8wjtU0CHyv', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEWHpD7zRkc8m68sfYPX2MLff', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEWHpF8zJi8Iy7YDZImOqMlWE', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEWHp32ROVPV1f7Lx4dckzC23', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEWXOCFsRikrA3ZzKr2EUVZ4z', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEWmyCTVspZLehDlr37EweKhM', 'v1', '{"text": data.number}');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEWmyDoUHwUsIehG4xfztBvXh', 'v2', 'data.missing');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEWmyFH5xan3xtfk2pBh1WzA4', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEWmyGgbpni8mNtYGg5tm63eh', 'v1', '{"text": data.number}');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEWuiDCarlHozxrEHOGfAG2fG', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEWuiG4q1ior4i7P6fX9DmsjH', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEWul5KUHDzApIRwSRmBtsOks', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEWuoDjFhn7iofb5RU5wghOtL', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEX2X0vboNVamc2vk4NiFCawH', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEX2X3n2f1lp3KCFtwoClHM9B', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHEX2X5cRqatJrjkARJ70pGLXY', 'v2', '');
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEWA0WWflF90nZ1BO5kWniha3', 'globex', '', '', '', 'terms.*', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\x802ea1616b1a0814aa7ddeb2049deefdfb2b58ecaa4d6ed8c4a23f4540261ae0bf76db922156bc7dd5f3fe5efc0c1a29787236573d61dfe41b504b68decd988a3414c3ae38612b542226cc10a12e13ebf6b85a0f9932349297ab72bf689494abb6fc9fec6d46296c7bdf43fa4927b15aa62ad96228fe8759d9aec69324b89784e73e260833de279cace7af49932c7765a6dfe725b1da4e', 0, '', 0, 1798792121452, 0, 2);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEWA0bqb1eige54H1Ox4zNE4O', 'initech', '', '', '', 'terms.*', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\x52d6738a7fc4a1c3ccbb62280277329143a9dd31fb2edd353b7fec0d686c114508a5f619e1cf649da42c7d9dd7fbcf787dc891ef9cc1f1073576df63f8c94e314ecc966b18c91f38fd9c8e1419b010f477928b89d279defbc9de91d37d3be9d1cbf286324cf1b9e3da4acf41f810147d538c49b0ca9d0bbe1f1315c2ad234b4a81dfcd83c36d31cb4f27c5162cd861d19dbcd5de6fa8f2', 0, '', 0, 1798792121456, 0, 3);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEWHowliX3S5t0uASwfDxsEU2', 'acme', '1042', 'Größe ✓', 'hooks@acme.example', '', '', 'keyed', 3, 50, 0, 'e68558bcdda0', '\x71b37dda7496fc888e97f901541ebbffeffd0ca38ca14bb6fb19b38292365bf17c7c5a1fe4233afc729e8351ca7989f87ab8bb5ec6a979047cd62a39b8475add6f9097432dd4c33c480dad56bf4b9fc23e8565bd05609ca9ac21d48f4d283afe273ba1654a78ea0a4df7497b6d1c2db7152f26728cba6516d475c9ebb9c6f9f47e5ecff84ef11bcfa821a3ef92bcdbdeb7e9a67e3024a74910e26e1810ad2d58a67f9077c6070e8f9a1b', 0, '', 0, 1798792122630, 0, 4);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEWHozJQwLJyEG1C1SKn5Ay5Z', 'acme', '', '', '', 'order.paid', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\x16ed425dade6d4cbf8a5fa00f2c45097941b079f180d40d0325511b57edc2abe459fe1242a2c9893701f5c85a7d7e2e9240feef462b59689e396ace0d80950547d3a9553152434d557aedf3c8b6d10745c9b3c2dcb4599ae9652bf19421be95be2486d53e104e791968ad4ee7f5c37bbff54b68e01a0ab859144060afaa06c2de65d93bacc5e090d24cd224585a9b00855fda27d7b16d5', 0, '', 0, 1798792122634, 0, 5);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEWHp0CvM3nGCzzvcPnVZ2vRI', 'acme', '', '', '', 'order.paid', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\x6222aa08f825fc611e004f862aab2bc72d4568aefa41838258dfe9a27f10d57a67a3d611f0f1bdfc8b21c2995d769adb0790b8249f536afe62967dfc13fde1f55c467e5481851389826630800e6c5158493785759b19c10f0e19ecadbdcdf1a12026024902c16314766c3e15ca930519583a3f0ade15b59a62ed66e856a9f0e1c2536b90900f8b89c6f4a37e3d7d8867af1cd27c6a0288', 0, 'manual', 1798792122639, 1798792122639, 0, 7);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEWHp4SP6bZlEJ1bIQ02jFJMn', 'acme', '', '', '', '', '', 'localoy', 0, 0, 1798792122648, 'e68558bcdda0', '\xdac3f977a26f2f99d49e2e36abb037fe4e9c140431d1b3e42cf9ec9c35cfb31fb5b5f4274d6ad5505de4d15f405c8eca578381b9846da8aa961c1d9041352f74cdaae917b5576f9ad35e8797771339f971d83e8e39a80f24a3bb6a5bd65a3a1ee1473d6512f003bf34db9c2927261d3672c3d83f0ce2b11cdbe67799dffb81f4e3f8681d2ccff112841dc3628a26c5f1100e0d5035eb5bb738a82538ab4e215fa0ea68567402ee3e69a9c6cca7202fadcd1faa493d4576399862', 0, '', 0, 1798792122648, 0, 10);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEWHp6ViMmtsO2pYd3Nh8qsL1', 'acme', '', '', '', '', '', 'nexor', 0, 0, 1798792122655, 'e68558bcdda0', '\x5698c7ec56a69e5b768cebe6a9bb22f96403ba7a8dda36fb015bb7946623189bccc37ef0b64ee878e217b3c1d065021b8af06e39fa38c63772283bd564c85176e1696ae92e602fc0e3b67aa27258a393076a5250d3448a74a24f852882522a4aed9d472a08855e4f1e26429e931af4b86ab38fea4578fe490e8583cd110ab7bc5e3d1c2208739326f46b7ad1e86bbac5528b3564135fb5137263cd12c5b021629c5e4ec71179631c731381739215af32f3026001e3622be8fec5', 0, '', 0, 1798792122655, 0, 12);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEWHpACMee51xai8wjtU0CHyv', 'acme', '', '', '', '', '', 'standard', 0, 0, 1798792122662, 'e68558bcdda0', '\xc212825bff63cd2c7de5a649140155a43a7ada7eb016f674ad3a1a14c102aeba9a7a161d4cbaf3446fdece0ecb1d7aee98c37f16a18b39390bfa239edf3e715e4211b8c779bb5a73f538615f517cd9fcdb119db8e04ab89a0489015b0d13ef88859165c07abec18c36f39f0772a0fd5f39a5b18dff8cc1f9c3c2ed01ae2d25a3358d2c44adc5f1a0e9ec5bf3480274b69371765b9d13443af5ef4ed1be611904002c668c6eb278e566275e04e5636a72b3f8e8ff0ced0b2e04d4', 0, '', 0, 1798792122662, 0, 14);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEWHpD7zRkc8m68sfYPX2MLff', 'acme', '', '', '', '', '', 'legacy', 0, 0, 1798792122666, 'e68558bcdda0', '\xe8fe0f74c70d09c00eada6cde3857106ac0fea9531ba4f679d0e5298c65d9efbf8bee97b796c90890a91d25f5ab4bd2651de76167da3a247d5b6901ab9c8d8c3f91a8b445060a28fa2ec652bd9e839d233799ecdef822e43775a18b0a005f0178173777d8bb2c6af1dadbabebc94b7298bb342c369cfd589a6f1a9bcc5d6ee98d9de0be851e4a092414ff6d54a568178ba6c920d797d76181a3300bfb9b2d2e8bf8f25a3fc3d13c885cc6aa554a8181ecf42af1f11871aacabec', 0, '', 0, 1798792122666, 0, 16);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEWHpF8zJi8Iy7YDZImOqMlWE', 'acme', '', '', '', 'order.paid', '', 'legacy', 0, 0, 1798792123049, 'e68558bcdda0', '\x43044edbcce08db4ceb5ee2596603604420e1fe84f19afd60b54acd093cf429bb75991300c3c16e6c06843531146794248851a35d8d0b81ddc76b0f24e8577a21c1e98ab28de77449e244d19c1bae494f530bfb397d3e8bfaa0ca9840e3609ec8361b99fcf21aa886993612ba73fb72ac064b265d6483c89126d054025e51e7e2fb1f431be68931f2d0dd572014e5f0718a6256f6b673b', 0, '', 0, 1798792123049, 0, 18);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEWHp32ROVPV1f7Lx4dckzC23', 'acme', '', '', '', 'order.paid', 'data.missing > 1', 'localoy', 0, 0, 0, 'e68558bcdda0', '\x7f74c3c358a93b0e9bc5a041ddd590c8a9a6a4dce27c589ff048d210cfdb3f6ceb74a77e609fe1d3fe54901e65ad14d6d2c47e2311f470ddd150d14f54e1f93b717b8207b2240f5a7da239b1241362a2efe770dba11a9c4d620522a7390cbd7c49a207b7f562825cf2108b5c70f7cdb0a94c09ba3c2e22d61f60b103d7fb72c30698cb85e0fc2f2627511d41776bac579fc05ce623986f972d6d1f1c33c4faa2c33c62b710856cc2f9ed6b1df0c2883c136d4ea39654463b246207829498e8fb5dcfa3949eff72dfdc961080b1d57af28020dd3c4f55540996ce10caa75ae8ff2fdaaa1d1ae1e90d15f79b923ddbc91b05fa6b54ed4b424bc6dda56ccd85faca974f55ba812b7046b44d53d0582652dbb9c570f251dc859e1d3e5925db42eb7a273853465a1b6af68adfa470e4e178c0924fac0f4c69e3a680f7ddc3598b', 0, '', 0, 1798792124086, 0, 19);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEWXOCFsRikrA3ZzKr2EUVZ4z', 'shop', '', '', '', '', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\xbfeb1129674d3efe6b8878319ba6ec2e51ee7a2164fa0a15d27c24cc047d670ebae0cd351751b6aebf3682d49fb3bbb767602356d747b82c914afca188066cf5bc57b35a191abb3a50aaae8a2111d2d617b0a2f8d1c63d30ca7c1c7ed5ca769076a32d675a1992b43a1dbef7c45a5d4bc66f686f030aa2e28328b7d3b75c36191d97e5d9dcdf1372cc2db68e52aea38dc83d565cc99d54', 0, '', 0, 1798792124510, 0, 21);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEWmyCTVspZLehDlr37EweKhM', 'billing', '', '', '', '', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\xeb145dc66f72a9648567d8581cf7a5244dd4ada69454b6bd09074394b7eff17023bee223afaa860f9a273b11b974279cb43265c45257c74734384593546c08f878bbe83dbd3886f135beff3a2e3ee79da598060f17add7b16f3c15ba375dd8e2d29e98d92230ea342ae6eb48de82892fdcaf297a0cc9d0d6b8b4601cf85eff1f29c0242d10b89cdaabb0efdcfcd980f3916c52ce720810', 0, '', 0, 1798792126494, 0, 22);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEWmyDoUHwUsIehG4xfztBvXh', 'billing', '', '', '', '', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\xe4abe5e4e6f909d8851c770c41c6622d8d4dac37c341eb6533a5077e230cd9da7af23a7aeb9be8836b6ddb5d8a0f4b150d02f29c4e6a8d3c9912dff074bfbc985596c3cbff4d836fc17ecba3efdc8871c35772dc2a00622224b914056c5aaa6be4a731f1e58fda4eaa35d68201ecfda79b670b6296584039443c8071a1d612f70b6583202c53ed49c4b573dc08aa1591103cc7448c0bbe', 0, '', 0, 1798792126497, 0, 23);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEWmyFH5xan3xtfk2pBh1WzA4', 'billing', '', '', '', '', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\xf9efbec6d1da85d11a6fb30b8c0564013c47108d4cbb02475d3cf0ef0e5182c8cd24c880ac9ae228cfa06adaa4a298238cb7936e7b4a2fda64ba57eb2e484a5cb2104df8990ad19cb126bd162c79a4d29ab97d6dce624ef23f167fe16567d900ddf43cc0ac5f242c9c85a22e1bc1fff9103cf9e623740b4ffea738a0d9ed49410a4074865b30368d2baecfe062c8ea8ad63aab9cdba474', 0, '', 0, 1798792126499, 0, 24);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEWmyGgbpni8mNtYGg5tm63eh', 'billing', '', '', '', '', '', 'localoy', 0, 0, 1798792126504, 'e68558bcdda0', '\x9cb3678db626e65dc8052b5fe560bb96af69d15cc52c2a0e0fe92a0d5d27a1b9179193ae718a34f7ac32433ff5f715ef0ba5e69f33d4e228b3c7c433c70c812b614654d4443bff25e11153365ac78dec7444abb3a4835d1c1788b86b7eb64dc51ff94499fa61b9d757ab6ab376226e96f787ceaa6558e6f27513f611f7a34dbcc21c3e5bb429bdf657927b0418be1fb8b9cee0dec754ee', 0, '', 0, 1798792126504, 0, 26);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEWuiDCarlHozxrEHOGfAG2fG', 'bank', '', '', '', '', '', 'standard', 0, 0, 1798792127081, 'e68558bcdda0', '\x6b8107e942c058ddd570e8d8239185dfeac1dd32a3ad16278589ba5b3f66f3e03f95c379974e501bcffeb282fe3db4f8a6df15b75b6529c35328be4f732a9badedc51f128d66d424f0f46dadd76f6a19ed7ca033fb5983de3e9008e91c4a7e1346cd4d62903537b73bfa36ea967dbbbcfeb4b10698ee84aed9d9bc821926cb8f3f7060ab69572333cdbfd8d17e95f54016f3af3687c8dd', 0, '', 0, 1798792127081, 0, 28);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEWuiG4q1ior4i7P6fX9DmsjH', 'bank', '', '', '', '', '', 'standard', 0, 0, 1798792127087, 'e68558bcdda0', '\x382d324295c0796c170648f12d13e59f999469d93fddddb1e258a48df000e1609b9585949344d212e0e54375dfa0b9ecff42aebbcfa5464092090e9704619a96d4c1afbd90d96f7ea8ae93455eefbce6efd366d15d8555f56f09aa4b948a5b972f8eede967dbe2361441cbe2aa53094d8fd8263ad8cba829536bf02ac11bd5448b91ed9c32dd64bc92aa0e7d359fa6a212b5a300ddd1ad', 0, '', 0, 1798792127087, 0, 30);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEWul5KUHDzApIRwSRmBtsOks', 'stuck', '', '', '', '', '', 'localoy', 0, 0, 1798792127469, 'e68558bcdda0', '\xaf3f116b37a5ca0454fb327e0107266e8d7c745c2f555bab1609fc94448bb560e061c88c95447f73b18b9008c0ee377073c2de3694182c7173afcbd2690096ffc33912eb9d62d8a0c67c5b334f39e469842198d059b84e421a455757c7f993e55d29a26a5efa42dee2a37191b68dc83382b155cf128550b3ef8d3e3b022a38681b509980a9bf1370518fc63a9f6de7da01d8e28feb8ed5', 0, '', 0, 1798792127469, 0, 32);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEWuoDjFhn7iofb5RU5wghOtL', 'puller', '', '', '', '', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\x35a5b5e8b111c9d58d43c6c57913ea74796123bed15ef6428e6943299b901786a65b11f277fefa9e3409538992be78b0c29c9745575d8f6b8e08644e33a887eafdac24471ed77698236c0467b42731dfe9e5733d024cc366b67a660060e4c17a78fa486f52603031cb783c7eb81d31ef02ff91d34401ef3228d6841b6af49a9b717209ac04483f9963058c8cc2ee498350ded537a5c2fe59364bcedb532aa4df017ed9605b0f', 0, '', 0, 1798792127893, 0, 33);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEX2X0vboNVamc2vk4NiFCawH', 'secured', '', '', '', '', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\x4520fc6c6fb2193a360d9800652ca22bf207195b672419c264a11770558d5443ca9b3d93d8f5f67622e0d0e0c701de27c0a9e4cdc93c424721a203dacd121d3900321fde4d0c8aa00aca59093fc7843c08377be24b4fb9ba841449edb3c2a6742b5a6ebb165b84eaeeaa4e830b237c6fb18b7d4901c5e783ce5887829e2fda4a1d5a0af44571e8dad3d237b5a53d8747cc4b1b5831b66612ad17f83e957a372daa290a13d884c74cb138d4465e1f599cac74c8cab26ee347c2511b64764506251a0f5e9d6321014097b2ac8d70a1cb78b229970878c36670f891d4e771ee0964ee47f13453aff711d0487839ed258f3b4edb780882129cb27eefa835ac3b8c536e2666b45579be17a505dadcf3079fe3ea6395597c5d8094bc769168a1fbf3dc392d109fa5cfef9c1c7e5b212fdc1e2ebb8dcb8a293764785c2f2d919c11d79d0661de948b1ba1c7100fe991edcd4d243bb0a90f548b05944e6607fa3b1d7c4ee3ced635e665b323b0489c48b57c6d47f164f3b72f12447fc9bb256003210452b9b0e704916a4d96e8bbe862cf214b96f4b8e4e760b7d9f15a2c5dadbb84de36c9f62a6429497b89e543db15aa16386b1d5d6e79f828b3d5d40b846ea090dc24de4fee596f4864a7d16aee9fa6199a9a55af26fd854804f880ba0b52be39950486e6ea46be0a2cf4aff5fec3e54d90eb0c4887ee9a759abc476e6b8c14b110cea17f56caec04a414440c67d71d63e88bec0ce78494871747a1f6531659e03231634da5d92910271db98670471e76385319c3bce0b464b6658e524531cbe2e3516621e86273ec6916a5f905f10f4d12cabacfee68b86d5a4a2d1a75478249883f410930bd514cb19f3e6300b67dd6228301fbcb086239db11e6df10175fa2d6a13acf1d67ebf0bfd1c5a3c95c7041686ccdb98a90b138a8055ac5a0c926342b29dc6e85fd93a2f62a6a8bc70138352e61af7be51a7d0057e608e9dcbfbf37711bb2649584919e1628b61ff513a95007fe374181b55584a8f85cf7683f6af2628fcae135e2a61d6af19554450c39848315be4d0f2cf30baf2abfc2dcb7417172b37c9fc22be0a9ff865bef2250aecf3f1a87f13b6319f9867eae61f559b0183546a56f4170ddfa7555a0ae1f8e3bc1c72e3e6c4b98a0802e287a4d7d314a13d7e4bad56f4dcfb3404ad10b7d5c5ed0dfe8f23dc103249a0850af9ab2cba2f5e3cb3c5e7e7f6a4dbfefc8109ebcc10b7af059ccd8d5b9b6352bd7bdb3fcce63120ac360f7af842626b6d57a7a997af203dd4e6aee67c9628593543449c383d9f403b937c68fbf9bfa005c5aee540b8722bead957a6c1a6764c14683ea5dd5a91acbc6a4d73bbf9c548f54750259d9e412ab353c33538e2d89380a869d003920e096f06e03d3a24ac8ff27cb099c304b4728d2c11b36be93569001555cc380c3c3aeb148d61508db91324922436b8f5d994c5ee921417fb6e5eacf6de408685f0004f051dff464771375105b9bf38413efde9463a9b149b3934a1be4e5b6980dba190c9cf1d8e12a69218ba3842e44f8a3e5e86287d5032071544900f86057999a0fb6a2b62ee618acfcb3f7bea82af7e05b1146bc2cd48db93348858b769b967339087d8ccb2aa8adb7521e03bfcf2cd0f311986fb7812a732bb4aff33f08cc9c111fb70bad4fd781a24f68623275d2986e16c132f3dddde5e87d52fa6921d56eb81504c4ce82b1c1e6131496410686ee0e8b34505aa1656ea5dc7bf8d134ddb45ce608de7327ae17520475a42bf7fcfd8eca0938554da76342865edefe79a3db4c5d87e61a9533c0743ff6721095a0e3141ef742b550aed37c59b588525ab037e5bf317480c377c8e217bc6e98d9f69011c06b0ace1ba46003c617aeb0adb44bf183ef483b0e8d472f25e67aeddd3a7d2f54d9f81bceafd40d045435914054db8abc372089fce08ac6f15cca0e5deede97bb075c0485d4626645eed42aef85b300fd5ba30f24389f84870799e3352692585b9074ba95bead6b155c81fe3ddfa8557f0b8fd3d71c535488460743b34bd513bb879a96025c54bcaa458cc8ff228b92d411b85c2a1feb3ff0f8ce02853a5b73eff907afe433dec59737338636e8d5d3241aa1b73b2c1d2a7a2df6e4f06986f63d8cd3d178a6101812765e8e84f47435cbb52c692344ef77d4d90d0cdda53293514d041dbab5204ea561955335eb6bfb98cb975c97f78a013845efa44693bf7a3f4b09ae1cb7d36161bdcc3394aac111bd1c8160892fdd45e52d9984a50a87e021aadb7b692cb31d8ff751b77b74a04ba5bf04212cbf4cd372b3f1766682f24e', 0, '', 0, 1798792128315, 0, 34);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEX2X3n2f1lp3KCFtwoClHM9B', 'secured', '', '', '', '', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\x2b3cc06751f3e27128f8f65adfc5d70409e29ba56faebaaf8029954037b3bd54caface101decf66cb9ec1de1c32e2b7ed7ff99cc491ec26087e338972bca9cda1a037ea640b79b77796732d5ff82658bb5ac4844856534d1716f7b7112a170e4ca2668d2fd4c6fddb81e6b86f200ab5999f01137c72b7dfe3057e996897a671f15150babe07f6a966190be4057af0f14d16249c0cf14b1fd211c0d578a4d4c6dc19e50b8dc659b7dfedb0e1bfbc878305209aa368878fb440c67ff762687b60c578b9c09e125b8d5e3c806df8b3b8e593f662ad017f53c5679771691c3f858fd2a69ece15bce846aab9c3014eb51581048ddb9365da2776b2eae60cfa1e40d09e6b1741975', 0, '', 0, 1798792128319, 0, 35);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHEX2X5cRqatJrjkARJ70pGLXY', 'secured', '', '', '', '', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\xb351edcfc6acf3ce46f66f387a741d1be3311205c3e1afe736aeadca2c49acfe72f18f399b264c64734509bbf8e077b84c8fa97878c9f2b970fddbd32ad02a5606880d10c9c1881b05b218d8654cc203c47172398bfef33c6c86370fe13dad821d1e53c2e205b18896ca38d3d03009c83f2aec3b7bac68f5ab8f70cc2be23ffb707bd18a7bfc9d085a32a5b84b6f63ef14019c3d38b7b03f80d854205bf90258f8732035d275f32da0014b9d02cec03af869b0ab53e24a0399f09808ae83b649e5f1c10ca451cc9ac0c8ddcb2cf8e19770c676165e166c2b018bb517a8e55a5d84595f63f51d523cb35f', 0, '', 0, 1798792128324, 0, 36);
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWA0ftAbq0A6xnJpCgQThwHV', 'globex', 'list', 'terms.changed', '@0', '\x31', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWA0ftAbq949Tcc86iNzs9Ou', 'initech', 'list', 'terms.changed', '@0', '\x31', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWA0hiVSdrZdfaVRALVbvrrV', 'globex', 'broadcast', 'terms.changed', '@0', '\x32', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWA0hiVSeDGTdw6qSAeDIcsz', 'initech', 'broadcast', 'terms.changed', '@0', '\x32', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWA0idAt394rVznaj4oQyPSw', 'globex', 'unsubscribed', 'stock.low', '@0', '\x33', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWA3kuobdGoCw9jpBQqaMhWP', 'Initech', 'misspelled', 'terms.changed', '@0', '\x34', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWHm04XcvJAjWYeKEJ7NP3PS', 'initech', 'misspelled', 'terms.changed', '@-5pzzb4', '\x34', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWHpG4CjVtuutDefZkrX0cha', 'acme', 'http', 'order.created', '@0', '\x6e756c6c', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWHpOkYHKGayQBxwCqLt6qjU', 'acme', 'json', 'order.paid', '@0', '\x7b22746f74616c223a2031392e39302c2022626967223a2031323334353637383930313233343536373839302c202274657874223a20223cc3bc5c75303030303e227d', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWHpPfDhjVgdPiea78BMxMFJ', 'acme', 'cloud-566878c0c7d682ed', 'order.shipped', '@0', '\x5b312c2020325d', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWHpQZt85bI6euWIsgp0uxBb', 'acme', 'source', 'order.packed', '@-7874xew2ef4', '\x7b226e223a3165337d', '\x5b22736f75726365225d', 'v2', '\x7b22582d537461747573223a227061636b6564227d', 'source');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWHpQZt85cc7Eg5YTQ17QgCC', 'carrier', 'source', 'pickup.requested', '@0', '\x7b22726566223a2022736f75726365222c2022737461747573223a20227061636b6564222c20226174223a20313737323336363430302c20226f72646572223a207b226e223a3165332c22636f7374223a377d7d', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWXL06DU7UGqEFhZSbHOzCHU', 'acme', 'evt_3OHEWXL04p3o1sUsG5catmIfxyQ', 'hookferry.test', '@0', '\x7b2274657374223a747275652c226d657373616765223a225468697320697320612074657374206576656e742e227d', NULL, 'v2', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWXODTVuNI5dkXpiZFq6TprS', 'shop', 'long', 'order.created', '@0', '\x28b52ffd4000be018d0000482250617263656c2022015408032db214', '\x5b22412d31303432222c224772c3b6c39f65225d', 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWXOEqW2z9gdn3OWjVCt6PXk', 'shop', 'removed', 'order.created', 'removed @0', '\x', '\x5b22412d31303433225d', 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWXOFlBTONiFyWHoTdJ65bpc', 'shop', 'expired', 'password.reset', 'removed @0', '\x', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWmyJGGs6YY6UVU5KVhZniIZ', 'billing', 'v2', 'invoice.sent', '@0', '\x7b226964223a20313034322e35307d', NULL, 'v2', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWuiL0qPpKyW8qJ18C5Xv4Nt', 'bank', 'first', 'account.changed', '@0', '\x22666972737422', NULL, 'v1', NULL, 'account-7');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWuiP7qpdTOvbBtDJEqSJRes', 'bank', 'second', 'account.changed', '@0', '\x227365636f6e6422', NULL, 'v1', NULL, 'account-7');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWuiQ2WG2yNkP8lEn5IZFXoG', 'bank', 'third', 'account.changed', '@0', '\x22746869726422', NULL, 'v1', NULL, 'account-7');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWuiRPWOeT4fK3vJiOpIIE6s', 'bank', 'fourth', 'account.changed', '@0', '\x22666f7572746822', NULL, 'v1', NULL, 'account-7');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWul6qSTCrjlS7aFwHpwpMSt', 'stuck', 'given-up', 'account.changed', '@0', '\x22676976656e2d757022', NULL, 'v1', NULL, 'account-7');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWuoF4RSOUDlqNedhgyCOWVi', 'puller', 'leased', 'account.changed', '@0', '\x226c656173656422', NULL, 'v1', NULL, 'account-7');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEWuoFz6snTw0hD1HJJnBuwD4', 'puller', 'behind-the-lease', 'account.changed', '@0', '\x22626568696e642d7468652d6c6561736522', NULL, 'v1', NULL, 'account-7');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHEX2ZbzokhXB3cqDGZHTb1XGF', 'nobody', 'corrected', 'terms.changed', '@-58qerk', '\x35', NULL, 'v1', NULL, '');
INSERT INTO public.events_keys_20270101 (folded_key, tenant, ref) VALUES ('source', 'acme', '3OHEWHpQZt85bI6euWIsgp0uxBb');
INSERT INTO public.events_keys_20270101 (folded_key, tenant, ref) VALUES ('a-1042', 'shop', '3OHEWXODTVuNI5dkXpiZFq6TprS');
INSERT INTO public.events_keys_20270101 (folded_key, tenant, ref) VALUES ('größe', 'shop', '3OHEWXODTVuNI5dkXpiZFq6TprS');
INSERT INTO public.events_keys_20270101 (folded_key, tenant, ref) VALUES ('a-1043', 'shop', '3OHEWXOEqW2z9gdn3OWjVCt6PXk');
INSERT INTO public.events_sweeps (event_type, due, swept) VALUES ('', '', '');
INSERT INTO public.events_sweeps (event_type, due, swept) VALUES ('password.reset', '3OHEY2taSo6d8fMR9JLdBihXTk0', '3OHEY2taSo6d8fMR9JLdBihXTk0');
INSERT INTO public.events_unused (day_start, bytes, copied) VALUES (1798761600000, 9, '');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (1, 0, true, '2027-01-01 08:28:41.062888');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (2, 1, true, '2027-01-01 08:28:41.066427');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (3, 2, true, '2027-01-01 08:28:41.096973');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (4, 3, true, '2027-01-01 08:28:41.102845');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (5, 4, true, '2027-01-01 08:28:41.103716');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (6, 5, true, '2027-01-01 08:28:41.105224');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (7, 6, true, '2027-01-01 08:28:41.106209');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (8, 7, true, '2027-01-01 08:28:41.106815');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (9, 8, true, '2027-01-01 08:28:41.114623');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (10, 9, true, '2027-01-01 08:28:41.120135');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (11, 10, true, '2027-01-01 08:28:41.121512');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (12, 11, true, '2027-01-01 08:28:41.123279');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (13, 12, true, '2027-01-01 08:28:41.125276');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (14, 13, true, '2027-01-01 08:28:41.127893');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (15, 14, true, '2027-01-01 08:28:41.128268');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (16, 15, true, '2027-01-01 08:28:41.132688');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (17, 16, true, '2027-01-01 08:28:41.133793');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (18, 17, true, '2027-01-01 08:28:41.135285');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (19, 18, true, '2027-01-01 08:28:41.137077');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (20, 19, true, '2027-01-01 08:28:41.137756');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (21, 20, true, '2027-01-01 08:28:41.138534');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (22, 21, true, '2027-01-01 08:28:41.142768');
INSERT INTO public.key_queues (endpoint_id, source_partition, size, ended, next_position, revision) VALUES ('ep_3OHEWuiDCarlHozxrEHOGfAG2fG', 0, 4, 0, 4, 6033015486593808641);
INSERT INTO public.key_queues (endpoint_id, source_partition, size, ended, next_position, revision) VALUES ('ep_3OHEWuiG4q1ior4i7P6fX9DmsjH', 0, 4, 0, 4, 7528927956900126677);
INSERT INTO public.key_queues (endpoint_id, source_partition, size, ended, next_position, revision) VALUES ('ep_3OHEWul5KUHDzApIRwSRmBtsOks', 1, 0, 1, 1, 601434388774235871);
INSERT INTO public.key_queues (endpoint_id, source_partition, size, ended, next_position, revision) VALUES ('ep_3OHEWuoDjFhn7iofb5RU5wghOtL', -1, 2, 0, 2, 1138455984642377138);
INSERT INTO public.log_format (packed_from) VALUES (0);
INSERT INTO public.log_location (id, stage, has_tables, reports, last_reporter, copied_ref, copied_events, expired_before) VALUES (1, 'postgres', 0, 0, '', '', 0, 0);
INSERT INTO public.payload_removals (tenant, event_id, id_prefix, first_kept_ref, removed_at, sweep_at, swept_at) VALUES ('shop', 'removed', 'removed-e1f7', '3OHEWf7xrOMUYC4LHsKLGIcXzIO', 1798792125061, 1798792185061, 1798792126357);
INSERT INTO public.payload_versions (id, names) VALUES (1, 'v1 v2');
INSERT INTO public.queued_deliveries (delivery_id, endpoint_id, key_id, "position", since, due_at, attempt, extra_attempts, handed_out, record) VALUES ('dlv_3OHEWuiL0qPpFPY3wugoyPvy486', 'ep_3OHEWuiDCarlHozxrEHOGfAG2fG', 'R9VNlnCa_HNYSCg9ccFuGQ', 0, 1798792127115, 1798792127115, 1, 0, NULL, '\x0a1f646c765f334f48455775694c30715070465059337775676f79507679343836121e65705f334f4845577569444361726c486f7a787245484f476641473266471a1b334f48455775694c307150704b795738714a313843355876344e7422430a0462616e6b120f6163636f756e742e6368616e6765641a056669727374220b08bfc7ddd90610c0aba62d2a07226669727374224202763152096163636f756e742d372801581e6001');
INSERT INTO public.queued_deliveries (delivery_id, endpoint_id, key_id, "position", since, due_at, attempt, extra_attempts, handed_out, record) VALUES ('dlv_3OHEWuiP7qpdWjlTRdN7EFB42eB', 'ep_3OHEWuiDCarlHozxrEHOGfAG2fG', 'R9VNlnCa_HNYSCg9ccFuGQ', 1, 1798792127117, 1798792127117, 1, 0, NULL, '\x0a1f646c765f334f48455775695037717064576a6c5452644e3745464234326542121e65705f334f4845577569444361726c486f7a787245484f476641473266471a1b334f48455775695037717064544f76624274444a4571534a52657322450a0462616e6b120f6163636f756e742e6368616e6765641a067365636f6e64220b08bfc7ddd9061080d4cb312a08227365636f6e64224202763152096163636f756e742d372801581e6001');
INSERT INTO public.queued_deliveries (delivery_id, endpoint_id, key_id, "position", since, due_at, attempt, extra_attempts, handed_out, record) VALUES ('dlv_3OHEWuiQ2WG2pfLbTdSRMOifGWc', 'ep_3OHEWuiDCarlHozxrEHOGfAG2fG', 'R9VNlnCa_HNYSCg9ccFuGQ', 2, 1798792127117, 1798792127117, 1, 0, NULL, '\x0a1f646c765f334f4845577569513257473270664c62546453524d4f6966475763121e65705f334f4845577569444361726c486f7a787245484f476641473266471a1b334f48455775695132574732794e6b50386c456e35495a46586f4722430a0462616e6b120f6163636f756e742e6368616e6765641a057468697264220b08bfc7ddd9061080ddc5322a07227468697264224202763152096163636f756e742d372801581e6001');
INSERT INTO public.queued_deliveries (delivery_id, endpoint_id, key_id, "position", since, due_at, attempt, extra_attempts, handed_out, record) VALUES ('dlv_3OHEWuiRPWOeLgXTbPyPoO2W3nh', 'ep_3OHEWuiDCarlHozxrEHOGfAG2fG', 'R9VNlnCa_HNYSCg9ccFuGQ', 3, 1798792127117, 1798792127117, 1, 0, NULL, '\x0a1f646c765f334f48455775695250574f654c675854625079506f4f3257336e68121e65705f334f4845577569444361726c486f7a787245484f476641473266471a1b334f48455775695250574f655434664b33764a694f70494945367322450a0462616e6b120f6163636f756e742e6368616e6765641a06666f75727468220b08bfc7ddd90610c0eafc332a0822666f75727468224202763152096163636f756e742d372801581e6001');
INSERT INTO public.queued_deliveries (delivery_id, endpoint_id, key_id, "position", since, due_at, attempt, extra_attempts, handed_out, record) VALUES ('dlv_3OHEWuiL0qPpWXlngNyiuENBLBt', 'ep_3OHEWuiG4q1ior4i7P6fX9DmsjH', '0950yWYXj-3bhUp-Etptqg', 0, 1798792127115, 1798792127115, 1, 0, NULL, '\x0a1f646c765f334f48455775694c3071507057586c6e674e796975454e424c4274121e65705f334f484557756947347131696f723469375036665839446d736a481a1b334f48455775694c307150704b795738714a313843355876344e7422430a0462616e6b120f6163636f756e742e6368616e6765641a056669727374220b08bfc7ddd90610c0aba62d2a07226669727374224202763152096163636f756e742d372801581e6001');
INSERT INTO public.queued_deliveries (delivery_id, endpoint_id, key_id, "position", since, due_at, attempt, extra_attempts, handed_out, record) VALUES ('dlv_3OHEWuiP7qpdbh0WZ7qrWfoQ0RD', 'ep_3OHEWuiG4q1ior4i7P6fX9DmsjH', '0950yWYXj-3bhUp-Etptqg', 1, 1798792127117, 1798792127117, 1, 0, NULL, '\x0a1f646c765f334f48455775695037717064626830575a37717257666f51305244121e65705f334f484557756947347131696f723469375036665839446d736a481a1b334f48455775695037717064544f76624274444a4571534a52657322450a0462616e6b120f6163636f756e742e6368616e6765641a067365636f6e64220b08bfc7ddd9061080d4cb312a08227365636f6e64224202763152096163636f756e742d372801581e6001');
INSERT INTO public.queued_deliveries (delivery_id, endpoint_id, key_id, "position", since, due_at, attempt, extra_attempts, handed_out, record) VALUES ('dlv_3OHEWuiQ2WG2g0L4OtngMaJPVwE', 'ep_3OHEWuiG4q1ior4i7P6fX9DmsjH', '0950yWYXj-3bhUp-Etptqg', 2, 1798792127117, 1798792127117, 1, 0, NULL, '\x0a1f646c765f334f4845577569513257473267304c344f746e674d614a50567745121e65705f334f484557756947347131696f723469375036665839446d736a481a1b334f48455775695132574732794e6b50386c456e35495a46586f4722430a0462616e6b120f6163636f756e742e6368616e6765641a057468697264220b08bfc7ddd9061080ddc5322a07227468697264224202763152096163636f756e742d372801581e6001');
INSERT INTO public.queued_deliveries (delivery_id, endpoint_id, key_id, "position", since, due_at, attempt, extra_attempts, handed_out, record) VALUES ('dlv_3OHEWuiRPWOea2kpLHgZXvnJ5Ak', 'ep_3OHEWuiG4q1ior4i7P6fX9DmsjH', '0950yWYXj-3bhUp-Etptqg', 3, 1798792127117, 1798792127117, 1, 0, NULL, '\x0a1f646c765f334f48455775695250574f6561326b704c48675a58766e4a35416b121e65705f334f484557756947347131696f723469375036665839446d736a481a1b334f48455775695250574f655434664b33764a694f70494945367322450a0462616e6b120f6163636f756e742e6368616e6765641a06666f75727468220b08bfc7ddd90610c0eafc332a0822666f75727468224202763152096163636f756e742d372801581e6001');
INSERT INTO public.queued_deliveries (delivery_id, endpoint_id, key_id, "position", since, due_at, attempt, extra_attempts, handed_out, record) VALUES ('dlv_3OHEWuoFz6sncHvWDtNRIYOXzxo', 'ep_3OHEWuoDjFhn7iofb5RU5wghOtL', 'VLYjGS9MKG70rzfLTVTAwA', 1, 1798792127905, 1798792127905, 1, 0, NULL, '\x0a1f646c765f334f484557756f467a36736e6348765744744e5249594f587a786f121e65705f334f484557756f446a46686e37696f6662355255357767684f744c1a1b334f484557756f467a36736e547730684431484a4a6e4275774434225c0a0670756c6c6572120f6163636f756e742e6368616e6765641a10626568696e642d7468652d6c65617365220c08bfc7ddd9061080c999ac032a1222626568696e642d7468652d6c65617365224202763152096163636f756e742d37280158216001');
INSERT INTO public.queued_deliveries (delivery_id, endpoint_id, key_id, "position", since, due_at, attempt, extra_attempts, handed_out, record) VALUES ('dlv_3OHEWuoF4RSORsbNeV89pXjlKNq', 'ep_3OHEWuoDjFhn7iofb5RU5wghOtL', 'VLYjGS9MKG70rzfLTVTAwA', 0, 1798792127902, 1798835328287, 2, 0, '\x0a1b334f484557756f463452534f55446c714e6564686779434f57566912210a0670756c6c6572120f6163636f756e742e6368616e6765641a066c65617365641a91040a1f646c765f334f484557756f463452534f5273624e6556383970586a6c4b4e71121e65705f334f484557756f446a46686e37696f6662355255357767684f744c18012801320c08bfc7ddd9061080c09fab0352bb030801120c08c0c7ddd90610bfae81890132a80312200a0c436f6e74656e742d5479706512106170706c69636174696f6e2f6a736f6e121c0a12582d4c6f63616c6f792d4576656e742d496412066c656173656412270a14582d4c6f63616c6f792d4576656e742d54797065120f6163636f756e742e6368616e676564121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112380a15582d4c6f63616c6f792d44656c69766572792d4964121f646c765f334f484557756f463452534f5273624e6556383970586a6c4b4e71121f0a1a582d4c6f63616c6f792d44656c69766572792d417474656d707412013112670a13582d4c6f63616c6f792d5369676e61747572651250743d313739383739323132382c76313d363232633566306530326235623336656466313566613131383962633130323263376534336230616237353764633735356663636437613734383033316562321a577b226964223a226c6561736564222c2274797065223a226163636f756e742e6368616e676564222c226f636375727265644174223a22323032372d30312d30315430383a32383a34372e3839365a222c2264617461223a22017d', '\x0a1f646c765f334f484557756f463452534f5273624e6556383970586a6c4b4e71121e65705f334f484557756f446a46686e37696f6662355255357767684f744c1a1b334f484557756f463452534f55446c714e6564686779434f57566922480a0670756c6c6572120f6163636f756e742e6368616e6765641a066c6561736564220c08bfc7ddd9061080c09fab032a08226c6561736564224202763152096163636f756e742d37280158216001');
INSERT INTO public.queued_keys (key_id, endpoint_id, size, due_at, "position", attempt, moved_at) VALUES ('R9VNlnCa_HNYSCg9ccFuGQ', 'ep_3OHEWuiDCarlHozxrEHOGfAG2fG', 4, 1798792127115, 0, 1, 1798792127115);
INSERT INTO public.queued_keys (key_id, endpoint_id, size, due_at, "position", attempt, moved_at) VALUES ('0950yWYXj-3bhUp-Etptqg', 'ep_3OHEWuiG4q1ior4i7P6fX9DmsjH', 4, 1798792127115, 0, 1, 1798792127115);
INSERT INTO public.queued_keys (key_id, endpoint_id, size, due_at, "position", attempt, moved_at) VALUES ('VLYjGS9MKG70rzfLTVTAwA', 'ep_3OHEWuoDjFhn7iofb5RU5wghOtL', 2, 1798835328287, 0, 2, 1798792128287);
INSERT INTO public.recoveries (id, tenant, endpoint_id, since_at, until_at, rate, dry_run, revival, status, reason, total, replayed, batch, finished_at, worker, leased_until) VALUES ('rec_3OHEWPXlSFRkJXWeWoIaVECuSHX', 'acme', 'ep_3OHEWHozJQwLJyEG1C1SKn5Ay5Z', 1577836800000, 1798792123052, 100, 0, 0, 'completed', '', 1, 1, '', 1798792124058, 'DYGOI5XXFDBYZAMLODMIRWU76L', 1798792131419);
INSERT INTO public.repairs (id, request, status, note, total, done, skipped, bookmark, finished_at, worker, leased_until, actor_id, actor_name, held_until, dry_run_id) VALUES ('rep_3OHEWXL6rIIdyQeGCGyuGPBIvXp', '{"kind":"cancel","since":"2020-01-01T00:00:00Z","until":"2027-01-01T08:28:44.09Z","event_type":"other.*"}', 'completed', '', 0, 0, 0, '', 1798792124442, 'ET32AGKGBU3QDXPF4RNSJSVA55', 9223372036854775807, 'root', '--api-key', 1798792132417, '');
INSERT INTO public.repairs (id, request, status, note, total, done, skipped, bookmark, finished_at, worker, leased_until, actor_id, actor_name, held_until, dry_run_id) VALUES ('rep_3OHEXAIPaBgefhhM3Kys9gcU944', '{"kind":"republish","dry_run":true,"until":"2027-01-01T08:28:49.087Z","tenant":"nobody"}', 'completed', '', 0, 0, 0, '', 1798792129183, '3ZHKULAPJXUPNSLVM4G5GNFNS6', 9223372036854775807, 'root', '--api-key', 1798792137179, '');
INSERT INTO public.repairs (id, request, status, note, total, done, skipped, bookmark, finished_at, worker, leased_until, actor_id, actor_name, held_until, dry_run_id) VALUES ('rep_3OHEXAJBajBB4AQakLs5ipGpW1x', '{"kind":"republish","until":"2027-01-01T08:28:49.087Z","tenant":"nobody"}', 'completed', '', 0, 0, 0, '', 1798792129435, 'Z3M3VUXQ72AEBX5QARZC77LADM', 9223372036854775807, 'root', '--api-key', 1798792137431, 'rep_3OHEXAIPaBgefhhM3Kys9gcU944');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798792080000, 'ep_3OHEWA0WWflF90nZ1BO5kWniha3', 3, 0, 0, 0, 1798792121868, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, 'ep_3OHEWA0WWflF90nZ1BO5kWniha3', 3, 0, 0, 0, 1798792121868, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798792080000, '*5', 5, 0, 1, 1, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798792080000, 'ep_3OHEWA0bqb1eige54H1Ox4zNE4O', 3, 0, 1, 1, 1798792122234, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, '*5', 5, 0, 1, 1, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, 'ep_3OHEWA0bqb1eige54H1Ox4zNE4O', 3, 0, 1, 1, 1798792122234, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798792080000, '*6', 4, 2, 2, 1, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798792080000, 'ep_3OHEWHowliX3S5t0uASwfDxsEU2', 4, 0, 0, 0, 1798792122748, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798792080000, 'ep_3OHEWHp32ROVPV1f7Lx4dckzC23', 0, 0, 0, 0, 0, 0, 'dlv_3OHEWHpOkYHKLiQcDtDHqxklrfC');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798792080000, 'ep_3OHEWHpF8zJi8Iy7YDZImOqMlWE', 0, 1, 1, 1, 0, 1798792122699, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, '*6', 4, 2, 2, 1, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, 'ep_3OHEWHowliX3S5t0uASwfDxsEU2', 4, 0, 0, 0, 1798792122748, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, 'ep_3OHEWHp32ROVPV1f7Lx4dckzC23', 0, 0, 0, 0, 0, 0, 'dlv_3OHEWHpOkYHKLiQcDtDHqxklrfC');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, 'ep_3OHEWHpF8zJi8Iy7YDZImOqMlWE', 0, 1, 1, 1, 0, 1798792122699, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798792080000, '*2', 1, 1, 0, 0, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798792080000, 'ep_3OHEWHozJQwLJyEG1C1SKn5Ay5Z', 0, 2, 1, 1, 0, 1798792123453, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, '*2', 1, 1, 0, 0, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, 'ep_3OHEWHozJQwLJyEG1C1SKn5Ay5Z', 0, 2, 1, 1, 0, 1798792123453, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798792080000, '*14', 2, 0, 1, 1, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798792080000, 'ep_3OHEWXOCFsRikrA3ZzKr2EUVZ4z', 3, 0, 1, 1, 1798792124526, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, '*14', 2, 0, 1, 1, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, 'ep_3OHEWXOCFsRikrA3ZzKr2EUVZ4z', 3, 0, 1, 1, 1798792124526, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798792080000, 'ep_3OHEWmyDoUHwUsIehG4xfztBvXh', 0, 0, 0, 0, 0, 0, 'dlv_3OHEWmyJGGs6nymhzQdgmUrYDys');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, 'ep_3OHEWmyDoUHwUsIehG4xfztBvXh', 0, 0, 0, 0, 0, 0, 'dlv_3OHEWmyJGGs6nymhzQdgmUrYDys');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798792080000, '*12', 3, 0, 1, 1, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798792080000, 'ep_3OHEWmyCTVspZLehDlr37EweKhM', 1, 0, 1, 1, 1798792126518, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798792080000, 'ep_3OHEWmyFH5xan3xtfk2pBh1WzA4', 1, 0, 0, 0, 1798792126518, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, '*12', 3, 0, 1, 1, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, 'ep_3OHEWmyCTVspZLehDlr37EweKhM', 1, 0, 1, 1, 1798792126518, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, 'ep_3OHEWmyFH5xan3xtfk2pBh1WzA4', 1, 0, 0, 0, 1798792126518, 0, '');
INSERT INTO public.shelves (endpoint_id, source_partition, size) VALUES ('ep_3OHEWHp4SP6bZlEJ1bIQ02jFJMn', 1, 4);
INSERT INTO public.shelves (endpoint_id, source_partition, size) VALUES ('ep_3OHEWHp6ViMmtsO2pYd3Nh8qsL1', 0, 4);
INSERT INTO public.shelves (endpoint_id, source_partition, size) VALUES ('ep_3OHEWHpACMee51xai8wjtU0CHyv', 1, 4);
INSERT INTO public.shelves (endpoint_id, source_partition, size) VALUES ('ep_3OHEWHpD7zRkc8m68sfYPX2MLff', 0, 4);
INSERT INTO public.shelves (endpoint_id, source_partition, size) VALUES ('ep_3OHEWmyGgbpni8mNtYGg5tm63eh', 0, 1);
INSERT INTO public.shelves (endpoint_id, source_partition, size) VALUES ('ep_3OHEWHpF8zJi8Iy7YDZImOqMlWE', 0, 1);
INSERT INTO public.source_runs (source, started_at, topics) VALUES ('bf75580fc0a89b6cedda0ee3e770c14f3362c6fece092a633f6aa61d45dad249', 1798792121148, '{}');
INSERT INTO public.source_runs (source, started_at, topics) VALUES ('da189b4973eb0c623f6b58805af1d9b0246e9ac9ae0913e8ecb3c6cf1e8a3025', 1798792121148, '{}');
INSERT INTO public.source_starts (topic, label, topic_id, offsets) VALUES ('shop.orders', '#1', 'WWk7PuVRQJeMfmw4u0GyqA==', 'null');
INSERT INTO public.source_starts (topic, label, topic_id, offsets) VALUES ('shop.orders', 'carriers', 'WWk7PuVRQJeMfmw4u0GyqA==', 'null');
INSERT INTO public.sources (topic, topic_id, offsets) VALUES ('shop.orders', 'WWk7PuVRQJeMfmw4u0GyqA==', '{"0":1}');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('globex', 'ep_3OHEWA0WWflF90nZ1BO5kWniha3', 'terms.changed');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('initech', 'ep_3OHEWA0bqb1eige54H1Ox4zNE4O', 'terms.changed');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('globex', 'ep_3OHEWA0WWflF90nZ1BO5kWniha3', 'stock.low');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHowliX3S5t0uASwfDxsEU2', 'order.created');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHowliX3S5t0uASwfDxsEU2', 'order.packed');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHowliX3S5t0uASwfDxsEU2', 'order.paid');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHowliX3S5t0uASwfDxsEU2', 'order.shipped');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHozJQwLJyEG1C1SKn5Ay5Z', 'order.paid');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHp0CvM3nGCzzvcPnVZ2vRI', 'order.paid');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHp32ROVPV1f7Lx4dckzC23', 'order.paid');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHp4SP6bZlEJ1bIQ02jFJMn', 'order.created');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHp4SP6bZlEJ1bIQ02jFJMn', 'order.packed');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHp4SP6bZlEJ1bIQ02jFJMn', 'order.paid');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHp4SP6bZlEJ1bIQ02jFJMn', 'order.shipped');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHp6ViMmtsO2pYd3Nh8qsL1', 'order.created');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHp6ViMmtsO2pYd3Nh8qsL1', 'order.packed');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHp6ViMmtsO2pYd3Nh8qsL1', 'order.paid');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHp6ViMmtsO2pYd3Nh8qsL1', 'order.shipped');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHpACMee51xai8wjtU0CHyv', 'order.created');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHpACMee51xai8wjtU0CHyv', 'order.packed');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHpACMee51xai8wjtU0CHyv', 'order.paid');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHpACMee51xai8wjtU0CHyv', 'order.shipped');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHpD7zRkc8m68sfYPX2MLff', 'order.created');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHpD7zRkc8m68sfYPX2MLff', 'order.packed');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHpD7zRkc8m68sfYPX2MLff', 'order.paid');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHpD7zRkc8m68sfYPX2MLff', 'order.shipped');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHpF8zJi8Iy7YDZImOqMlWE', 'order.paid');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHEWHowliX3S5t0uASwfDxsEU2', 'hookferry.test');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('shop', 'ep_3OHEWXOCFsRikrA3ZzKr2EUVZ4z', 'order.created');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('shop', 'ep_3OHEWXOCFsRikrA3ZzKr2EUVZ4z', 'password.reset');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('billing', 'ep_3OHEWmyCTVspZLehDlr37EweKhM', 'invoice.sent');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('billing', 'ep_3OHEWmyDoUHwUsIehG4xfztBvXh', 'invoice.sent');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('billing', 'ep_3OHEWmyFH5xan3xtfk2pBh1WzA4', 'invoice.sent');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('billing', 'ep_3OHEWmyGgbpni8mNtYGg5tm63eh', 'invoice.sent');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('bank', 'ep_3OHEWuiDCarlHozxrEHOGfAG2fG', 'account.changed');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('bank', 'ep_3OHEWuiG4q1ior4i7P6fX9DmsjH', 'account.changed');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('stuck', 'ep_3OHEWul5KUHDzApIRwSRmBtsOks', 'account.changed');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('puller', 'ep_3OHEWuoDjFhn7iofb5RU5wghOtL', 'account.changed');
INSERT INTO public.tombstone_pruning (migrated_at, revision) VALUES (1798792121097, 0);
SELECT pg_catalog.setval('public.events_late_id_seq', 1, false);
SELECT pg_catalog.setval('public.goose_db_version_id_seq', 22, true);
ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_key_hash_key UNIQUE (key_hash);
ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (delivery_id, number, delivered);
ALTER TABLE ONLY public.attempts_20270101
    ADD CONSTRAINT attempts_20270101_pkey PRIMARY KEY (delivery_id, number, delivered);
ALTER TABLE ONLY public.attempts_20270102
    ADD CONSTRAINT attempts_20270102_pkey PRIMARY KEY (delivery_id, number, delivered);
ALTER TABLE ONLY public.attempts_20270103
    ADD CONSTRAINT attempts_20270103_pkey PRIMARY KEY (delivery_id, number, delivered);
ALTER TABLE ONLY public.attempts_20270104
    ADD CONSTRAINT attempts_20270104_pkey PRIMARY KEY (delivery_id, number, delivered);
ALTER TABLE ONLY public.attempts_default
    ADD CONSTRAINT attempts_default_pkey PRIMARY KEY (delivery_id, number, delivered);
ALTER TABLE ONLY public.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.backlog
    ADD CONSTRAINT backlog_pkey PRIMARY KEY (source_partition, endpoint_id, source_offset, delivery_id);
ALTER TABLE ONLY public.cancellations
    ADD CONSTRAINT cancellations_pkey PRIMARY KEY (repair_id);
ALTER TABLE ONLY public.console_sessions
    ADD CONSTRAINT console_sessions_pkey PRIMARY KEY (token_hash);
ALTER TABLE ONLY public.dead_letters
    ADD CONSTRAINT dead_letters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.deliveries_20270101
    ADD CONSTRAINT deliveries_20270101_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.deliveries_20270102
    ADD CONSTRAINT deliveries_20270102_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.deliveries_20270103
    ADD CONSTRAINT deliveries_20270103_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.deliveries_20270104
    ADD CONSTRAINT deliveries_20270104_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.deliveries_default
    ADD CONSTRAINT deliveries_default_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.ended_deliveries
    ADD CONSTRAINT ended_deliveries_pkey PRIMARY KEY (delivery_id);
ALTER TABLE ONLY public.endpoint_modes
    ADD CONSTRAINT endpoint_modes_pkey PRIMARY KEY (endpoint_id);
ALTER TABLE ONLY public.endpoint_shapes
    ADD CONSTRAINT endpoint_shapes_pkey PRIMARY KEY (endpoint_id);
ALTER TABLE ONLY public.endpoints
    ADD CONSTRAINT endpoints_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.erasures
    ADD CONSTRAINT erasures_pkey PRIMARY KEY (tenant);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (ref);
ALTER TABLE ONLY public.events_20270101
    ADD CONSTRAINT events_20270101_pkey PRIMARY KEY (ref);
ALTER TABLE ONLY public.events_20270102
    ADD CONSTRAINT events_20270102_pkey PRIMARY KEY (ref);
ALTER TABLE ONLY public.events_20270103
    ADD CONSTRAINT events_20270103_pkey PRIMARY KEY (ref);
ALTER TABLE ONLY public.events_20270104
    ADD CONSTRAINT events_20270104_pkey PRIMARY KEY (ref);
ALTER TABLE ONLY public.events_default
    ADD CONSTRAINT events_default_pkey PRIMARY KEY (ref);
ALTER TABLE ONLY public.events_keys
    ADD CONSTRAINT events_keys_pkey PRIMARY KEY (folded_key, tenant, ref);
ALTER TABLE ONLY public.events_keys_20270101
    ADD CONSTRAINT events_keys_20270101_pkey PRIMARY KEY (folded_key, tenant, ref);
ALTER TABLE ONLY public.events_keys_20270102
    ADD CONSTRAINT events_keys_20270102_pkey PRIMARY KEY (folded_key, tenant, ref);
ALTER TABLE ONLY public.events_keys_20270103
    ADD CONSTRAINT events_keys_20270103_pkey PRIMARY KEY (folded_key, tenant, ref);
ALTER TABLE ONLY public.events_keys_20270104
    ADD CONSTRAINT events_keys_20270104_pkey PRIMARY KEY (folded_key, tenant, ref);
ALTER TABLE ONLY public.events_keys_default
    ADD CONSTRAINT events_keys_default_pkey PRIMARY KEY (folded_key, tenant, ref);
ALTER TABLE ONLY public.events_late
    ADD CONSTRAINT events_late_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.events_sweeps
    ADD CONSTRAINT events_sweeps_pkey PRIMARY KEY (event_type);
ALTER TABLE ONLY public.events_unused
    ADD CONSTRAINT events_unused_pkey PRIMARY KEY (day_start);
ALTER TABLE ONLY public.goose_db_version
    ADD CONSTRAINT goose_db_version_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.incidents
    ADD CONSTRAINT incidents_pkey PRIMARY KEY (endpoint_id);
ALTER TABLE ONLY public.key_queues
    ADD CONSTRAINT key_queues_pkey PRIMARY KEY (endpoint_id);
ALTER TABLE ONLY public.log_format
    ADD CONSTRAINT log_format_pkey PRIMARY KEY (packed_from);
ALTER TABLE ONLY public.log_location
    ADD CONSTRAINT log_location_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.mail_allowances
    ADD CONSTRAINT mail_allowances_pkey PRIMARY KEY (mailbox);
ALTER TABLE ONLY public.payload_removals
    ADD CONSTRAINT payload_removals_pkey PRIMARY KEY (tenant, event_id);
ALTER TABLE ONLY public.payload_versions
    ADD CONSTRAINT payload_versions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.portal_links
    ADD CONSTRAINT portal_links_pkey PRIMARY KEY (token_hash);
ALTER TABLE ONLY public.queued_deliveries
    ADD CONSTRAINT queued_deliveries_pkey PRIMARY KEY (delivery_id);
ALTER TABLE ONLY public.queued_keys
    ADD CONSTRAINT queued_keys_pkey PRIMARY KEY (key_id);
ALTER TABLE ONLY public.recoveries
    ADD CONSTRAINT recoveries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.repairs
    ADD CONSTRAINT repairs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.rollups
    ADD CONSTRAINT rollups_pkey PRIMARY KEY (span_ms, start_at, endpoint_id);
ALTER TABLE ONLY public.shelves
    ADD CONSTRAINT shelves_pkey PRIMARY KEY (endpoint_id, source_partition);
ALTER TABLE ONLY public.source_problems
    ADD CONSTRAINT source_problems_pkey PRIMARY KEY (source, reason);
ALTER TABLE ONLY public.source_readings
    ADD CONSTRAINT source_readings_pkey PRIMARY KEY (topic, source_partition, last_offset, first_offset);
ALTER TABLE ONLY public.source_runs
    ADD CONSTRAINT source_runs_pkey PRIMARY KEY (source);
ALTER TABLE ONLY public.source_starts
    ADD CONSTRAINT source_starts_pkey PRIMARY KEY (topic, label);
ALTER TABLE ONLY public.sources
    ADD CONSTRAINT sources_pkey PRIMARY KEY (topic);
ALTER TABLE ONLY public.streams
    ADD CONSTRAINT streams_pkey PRIMARY KEY (tenant, endpoint_id, event_type);
CREATE INDEX audit_by_actor_id ON public.audit USING btree (actor_id, id);
CREATE INDEX audit_by_actor_name ON public.audit USING btree (actor_name, id);
CREATE INDEX audit_by_tenant ON public.audit USING btree (tenant, id);
CREATE INDEX audit_by_tenant_and_name ON public.audit USING btree (tenant, actor_name, id);
CREATE INDEX dead_letters_by_event ON public.dead_letters USING btree (tenant, event_id);
CREATE INDEX dead_letters_by_event_id ON public.dead_letters USING btree (event_id);
CREATE INDEX dead_letters_by_group ON public.dead_letters USING btree (group_id, id);
CREATE INDEX dead_letters_by_group_and_tenant ON public.dead_letters USING btree (group_id, tenant, id, republished_at);
CREATE INDEX dead_letters_by_tenant ON public.dead_letters USING btree (tenant, id);
CREATE INDEX dead_letters_corrected ON public.dead_letters USING btree (corrected_event_id) WHERE (corrected_event_id <> ''::text);
CREATE INDEX dead_letters_republished_from ON public.dead_letters USING btree (republished_from) WHERE (republished_from <> ''::text);
CREATE INDEX dead_letters_unidentified ON public.dead_letters USING btree (id) WHERE (event_ref = ''::text);
CREATE INDEX dead_letters_waiting ON public.dead_letters USING btree (id) WHERE (republished_at = 0);
CREATE INDEX dead_letters_waiting_by_group ON public.dead_letters USING btree (group_id, id) WHERE (republished_at = 0);
CREATE INDEX dead_letters_waiting_by_group_and_tenant ON public.dead_letters USING btree (group_id, tenant, id, republished_at) WHERE (republished_at = 0);
CREATE INDEX dead_letters_waiting_by_tenant ON public.dead_letters USING btree (tenant, id) WHERE (republished_at = 0);
CREATE INDEX dead_letters_with_payload ON public.dead_letters USING btree (id, event_type) WHERE (payload_removed = 0);
CREATE INDEX deliveries_by_stream ON ONLY public.deliveries USING btree (endpoint_id, event_type, status, replayed, id);
CREATE INDEX deliveries_20270101_endpoint_id_event_type_status_replayed__idx ON public.deliveries_20270101 USING btree (endpoint_id, event_type, status, replayed, id);
CREATE INDEX deliveries_by_event ON ONLY public.deliveries USING btree (event_ref);
CREATE INDEX deliveries_20270101_event_ref_idx ON public.deliveries_20270101 USING btree (event_ref);
CREATE INDEX deliveries_by_tenant ON ONLY public.deliveries USING btree (tenant, status, replayed, id);
CREATE INDEX deliveries_20270101_tenant_status_replayed_id_idx ON public.deliveries_20270101 USING btree (tenant, status, replayed, id);
CREATE INDEX deliveries_20270102_endpoint_id_event_type_status_replayed__idx ON public.deliveries_20270102 USING btree (endpoint_id, event_type, status, replayed, id);
CREATE INDEX deliveries_20270102_event_ref_idx ON public.deliveries_20270102 USING btree (event_ref);
CREATE INDEX deliveries_20270102_tenant_status_replayed_id_idx ON public.deliveries_20270102 USING btree (tenant, status, replayed, id);
CREATE INDEX deliveries_20270103_endpoint_id_event_type_status_replayed__idx ON public.deliveries_20270103 USING btree (endpoint_id, event_type, status, replayed, id);
CREATE INDEX deliveries_20270103_event_ref_idx ON public.deliveries_20270103 USING btree (event_ref);
CREATE INDEX deliveries_20270103_tenant_status_replayed_id_idx ON public.deliveries_20270103 USING btree (tenant, status, replayed, id);
CREATE INDEX deliveries_20270104_endpoint_id_event_type_status_replayed__idx ON public.deliveries_20270104 USING btree (endpoint_id, event_type, status, replayed, id);
CREATE INDEX deliveries_20270104_event_ref_idx ON public.deliveries_20270104 USING btree (event_ref);
CREATE INDEX deliveries_20270104_tenant_status_replayed_id_idx ON public.deliveries_20270104 USING btree (tenant, status, replayed, id);
CREATE INDEX deliveries_default_endpoint_id_event_type_status_replayed_i_idx ON public.deliveries_default USING btree (endpoint_id, event_type, status, replayed, id);
CREATE INDEX deliveries_default_event_ref_idx ON public.deliveries_default USING btree (event_ref);
CREATE INDEX deliveries_default_tenant_status_replayed_id_idx ON public.deliveries_default USING btree (tenant, status, replayed, id);
CREATE INDEX ended_deliveries_by_endpoint ON public.ended_deliveries USING btree (endpoint_id, ended_at);
CREATE UNIQUE INDEX endpoints_by_external_id ON public.endpoints USING btree (tenant, external_id) WHERE (external_id <> ''::text);
CREATE INDEX endpoints_by_revision ON public.endpoints USING btree (revision);
CREATE INDEX endpoints_by_tenant ON public.endpoints USING btree (tenant, id) WHERE (deleted_at = 0);
CREATE INDEX endpoints_deleted ON public.endpoints USING btree (deleted_at) WHERE (deleted_at > 0);
CREATE INDEX endpoints_of_external_id ON public.endpoints USING btree (external_id, tenant) WHERE (external_id <> ''::text);
CREATE INDEX endpoints_stopped ON public.endpoints USING btree ((
CASE
    WHEN (disabled_at > paused_at) THEN disabled_at
    ELSE paused_at
END)) WHERE ((deleted_at = 0) AND ((disabled_reason <> ''::text) OR (paused_at > 0)));
CREATE INDEX events_by_id ON ONLY public.events USING btree (event_id);
CREATE INDEX events_20270101_event_id_idx ON public.events_20270101 USING btree (event_id);
CREATE INDEX events_20270102_event_id_idx ON public.events_20270102 USING btree (event_id);
CREATE INDEX events_20270103_event_id_idx ON public.events_20270103 USING btree (event_id);
CREATE INDEX events_20270104_event_id_idx ON public.events_20270104 USING btree (event_id);
CREATE INDEX events_default_event_id_idx ON public.events_default USING btree (event_id);
CREATE INDEX events_keys_by_ref ON ONLY public.events_keys USING btree (ref);
CREATE INDEX events_keys_20270101_ref_idx ON public.events_keys_20270101 USING btree (ref);
CREATE INDEX events_keys_20270102_ref_idx ON public.events_keys_20270102 USING btree (ref);
CREATE INDEX events_keys_20270103_ref_idx ON public.events_keys_20270103 USING btree (ref);
CREATE INDEX events_keys_20270104_ref_idx ON public.events_keys_20270104 USING btree (ref);
CREATE INDEX events_keys_default_ref_idx ON public.events_keys_default USING btree (ref);
CREATE INDEX incidents_due ON public.incidents USING btree (due_at) WHERE (due_at > 0);
CREATE INDEX payload_removals_by_prefix ON public.payload_removals USING btree (id_prefix);
CREATE INDEX payload_removals_by_ref ON public.payload_removals USING btree (first_kept_ref);
CREATE INDEX payload_removals_by_sweep ON public.payload_removals USING btree (sweep_at, swept_at);
CREATE INDEX portal_links_by_expiry ON public.portal_links USING btree (expires_at);
CREATE INDEX portal_links_by_tenant ON public.portal_links USING btree (tenant, id);
CREATE INDEX queued_deliveries_by_age ON public.queued_deliveries USING btree (endpoint_id, since);
CREATE INDEX queued_deliveries_by_key ON public.queued_deliveries USING btree (key_id, "position");
CREATE INDEX queued_keys_by_due ON public.queued_keys USING btree (endpoint_id, due_at, "position");
CREATE INDEX queued_keys_untried ON public.queued_keys USING btree (endpoint_id, attempt, due_at, "position") WHERE (attempt = 1);
CREATE INDEX recoveries_by_endpoint ON public.recoveries USING btree (endpoint_id, id);
CREATE UNIQUE INDEX recoveries_running ON public.recoveries USING btree (endpoint_id) WHERE (status = 'running'::text);
CREATE UNIQUE INDEX repairs_by_dry_run ON public.repairs USING btree (dry_run_id) WHERE (dry_run_id <> ''::text);
CREATE INDEX source_readings_by_age ON public.source_readings USING btree (read_at);
CREATE INDEX streams_by_type ON public.streams USING btree (tenant, event_type, endpoint_id);
ALTER INDEX public.attempts_pkey ATTACH PARTITION public.attempts_20270101_pkey;
ALTER INDEX public.attempts_pkey ATTACH PARTITION public.attempts_20270102_pkey;
ALTER INDEX public.attempts_pkey ATTACH PARTITION public.attempts_20270103_pkey;
ALTER INDEX public.attempts_pkey ATTACH PARTITION public.attempts_20270104_pkey;
ALTER INDEX public.attempts_pkey ATTACH PARTITION public.attempts_default_pkey;
ALTER INDEX public.deliveries_by_stream ATTACH PARTITION public.deliveries_20270101_endpoint_id_event_type_status_replayed__idx;
ALTER INDEX public.deliveries_by_event ATTACH PARTITION public.deliveries_20270101_event_ref_idx;
ALTER INDEX public.deliveries_pkey ATTACH PARTITION public.deliveries_20270101_pkey;
ALTER INDEX public.deliveries_by_tenant ATTACH PARTITION public.deliveries_20270101_tenant_status_replayed_id_idx;
ALTER INDEX public.deliveries_by_stream ATTACH PARTITION public.deliveries_20270102_endpoint_id_event_type_status_replayed__idx;
ALTER INDEX public.deliveries_by_event ATTACH PARTITION public.deliveries_20270102_event_ref_idx;
ALTER INDEX public.deliveries_pkey ATTACH PARTITION public.deliveries_20270102_pkey;
ALTER INDEX public.deliveries_by_tenant ATTACH PARTITION public.deliveries_20270102_tenant_status_replayed_id_idx;
ALTER INDEX public.deliveries_by_stream ATTACH PARTITION public.deliveries_20270103_endpoint_id_event_type_status_replayed__idx;
ALTER INDEX public.deliveries_by_event ATTACH PARTITION public.deliveries_20270103_event_ref_idx;
ALTER INDEX public.deliveries_pkey ATTACH PARTITION public.deliveries_20270103_pkey;
ALTER INDEX public.deliveries_by_tenant ATTACH PARTITION public.deliveries_20270103_tenant_status_replayed_id_idx;
ALTER INDEX public.deliveries_by_stream ATTACH PARTITION public.deliveries_20270104_endpoint_id_event_type_status_replayed__idx;
ALTER INDEX public.deliveries_by_event ATTACH PARTITION public.deliveries_20270104_event_ref_idx;
ALTER INDEX public.deliveries_pkey ATTACH PARTITION public.deliveries_20270104_pkey;
ALTER INDEX public.deliveries_by_tenant ATTACH PARTITION public.deliveries_20270104_tenant_status_replayed_id_idx;
ALTER INDEX public.deliveries_by_stream ATTACH PARTITION public.deliveries_default_endpoint_id_event_type_status_replayed_i_idx;
ALTER INDEX public.deliveries_by_event ATTACH PARTITION public.deliveries_default_event_ref_idx;
ALTER INDEX public.deliveries_pkey ATTACH PARTITION public.deliveries_default_pkey;
ALTER INDEX public.deliveries_by_tenant ATTACH PARTITION public.deliveries_default_tenant_status_replayed_id_idx;
ALTER INDEX public.events_by_id ATTACH PARTITION public.events_20270101_event_id_idx;
ALTER INDEX public.events_pkey ATTACH PARTITION public.events_20270101_pkey;
ALTER INDEX public.events_by_id ATTACH PARTITION public.events_20270102_event_id_idx;
ALTER INDEX public.events_pkey ATTACH PARTITION public.events_20270102_pkey;
ALTER INDEX public.events_by_id ATTACH PARTITION public.events_20270103_event_id_idx;
ALTER INDEX public.events_pkey ATTACH PARTITION public.events_20270103_pkey;
ALTER INDEX public.events_by_id ATTACH PARTITION public.events_20270104_event_id_idx;
ALTER INDEX public.events_pkey ATTACH PARTITION public.events_20270104_pkey;
ALTER INDEX public.events_by_id ATTACH PARTITION public.events_default_event_id_idx;
ALTER INDEX public.events_pkey ATTACH PARTITION public.events_default_pkey;
ALTER INDEX public.events_keys_pkey ATTACH PARTITION public.events_keys_20270101_pkey;
ALTER INDEX public.events_keys_by_ref ATTACH PARTITION public.events_keys_20270101_ref_idx;
ALTER INDEX public.events_keys_pkey ATTACH PARTITION public.events_keys_20270102_pkey;
ALTER INDEX public.events_keys_by_ref ATTACH PARTITION public.events_keys_20270102_ref_idx;
ALTER INDEX public.events_keys_pkey ATTACH PARTITION public.events_keys_20270103_pkey;
ALTER INDEX public.events_keys_by_ref ATTACH PARTITION public.events_keys_20270103_ref_idx;
ALTER INDEX public.events_keys_pkey ATTACH PARTITION public.events_keys_20270104_pkey;
ALTER INDEX public.events_keys_by_ref ATTACH PARTITION public.events_keys_20270104_ref_idx;
ALTER INDEX public.events_keys_pkey ATTACH PARTITION public.events_keys_default_pkey;
ALTER INDEX public.events_keys_by_ref ATTACH PARTITION public.events_keys_default_ref_idx;
