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
    corrected_event_id text DEFAULT ''::text NOT NULL,
    corrected_tenant text DEFAULT ''::text NOT NULL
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
    key_id text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C"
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
INSERT INTO public.api_keys (id, key_hash, name, scopes, tenant) VALUES ('key_3OHDrZPG50G4tevsNDis4ng9ikT', '\x46ad3c8e8e4b876103cb5a9b7d4104a7ce830eaa0445b612525fec515798823b', 'reader', 'read', '');
INSERT INTO public.api_keys (id, key_hash, name, scopes, tenant) VALUES ('key_3OHDsCJJBaBMuaCMdlGGAbNywdS', '\x1435e4e8b54606cefd1c264b0a6e70bb0bbf702deb99b683e382bf54f58746e2', 'support', 'support', '');
INSERT INTO public.attempts_20270101 (delivery_id, number, delivered, attempt, response, request) VALUES ('dlv_3OHDrJqi0rbZXupyT5bVlr7JUTI', 1, 0, '\x010801120c088004f4c4ddd90610800492be98fc02180820012a5554686520656e64706f696e7420616e73776572656420353033205365727669636520556e617661696c61626c653b206f6e6c792061203278782073746174757320636f756e74732061732064656c6976657265642e328185040a16cb830f21c7c0c0b19337078a12170a0f582d41636d65b50487121f0a11582d41636d65b60a88121a0a14582d41636d652d4576656e742d56657273696f6e1202763112350a12582d41636d65b71f85121c0a17582d41636d65b80131126e0a0f582d4f6c64b95b76303d8456a114b65918cc999e086a6406de86dbfd7a95db01d836e6cd0e5ee335ea3db566a1203bdddde3dea31e1414e1d8f61d0f869d4de292dd56355a8d4cb9a374a03a0c3d3d12180a0a582d4f6c642d54797065120a8812640a10582d41636d65b950743d820a7189977169cf8240958b586821b1d0e4299a985b38c87f95b1c7941441a61edcab6771a1adb62e55121f9f1141636d652dbc732f312e308b3a6b0881f7031214a10231391229a019d4d6b4e23031e6830e02720fb8321bf6474d54', '\x5365727669636520556e617661696c61626c65', NULL);
INSERT INTO public.attempts_20270101 (delivery_id, number, delivered, attempt, response, request) VALUES ('dlv_3OHDrJqi0rbZpQ1CJkDDCazDhlL', 1, 0, '\x010801120c088004f4c4ddd906108004ebc4aefd02180420012a4d54686520656e64706f696e7420616e737765726564203430302042616420526571756573743b206f6e6c792061203278782073746174757320636f756e74732061732064656c6976657265642e3281e2030a16cb830f21c7c0c0b14496058a121a9a048712229b0a88121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189977169cf8240aab4793e65689a5f32471ecd74adc7ad26ae86707280b671a60fdee76839ab4e121f9f11bd2f303861663535398b1a50be87bf88c0831802720aa1100db8321bc667e2c23a6b088190031214a10231311229a019d4d6b4e23031e6830e02720fb8321bf6474d54', '\x4261642052657175657374', NULL);
INSERT INTO public.attempts_20270101 (delivery_id, number, delivered, attempt, response, request) VALUES ('dlv_3OHDrRYjutx35FWmSWXSjlzIlOS', 1, 0, '\x010801120c088004f5c4ddd9061080048edd8bcc0120012a4d54686520656e64706f696e7420616e737765726564203430302042616420526571756573743b206f6e6c792061203278782073746174757320636f756e74732061732064656c6976657265642e3281e2030a16cb830f21c7c0c0b14496058a121a9a046a736f6e12229b0a6f726465722e70616964121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189977179cf8240731936fe208e70720b8a978cd6781f511040d11c32c21183256a9103d5f59558121f9f11bd2f303861663535398b1a50be6a736f6ebf6f726465722e70616964c0831802720aa1100db8321bc667e2c23a6b088190031214a10231311229a019d4d6b4e23031e6830e02720fb8321bf7474d54', '\x4261642052657175657374', NULL);
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrC13poaELFeK6An3m2zxN45', 'globex', 'root', '--api-key', 'endpoint.create', 'ep_3OHDrC0q5kTluIowpQPH55SZjwV', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrC1F7762N6pBp8rqyEczNmr', 'initech', 'root', '--api-key', 'endpoint.create', 'ep_3OHDrC1ErqtK63etxbsEXadtNDP', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrC4qlaNEpgpYagIlVIFK8In', 'globex', 'root', '--api-key', 'event.send', 'dlv_3OHDrC4llUa5AdaKw41jkzBZM8v', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrJn1qO85M2FEE22BSmYlkwJ', 'initech', 'root', '--api-key', 'event.copy', 'misspelled', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrJpw9h3CNkvcPSnYHA1ePZS', 'acme', 'root', '--api-key', 'endpoint.create', 'ep_3OHDrJpuDGjDENHu0apOi10vv54', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrJpz1cwLcR60ejR38nUStNj', 'acme', 'root', '--api-key', 'endpoint.create', 'ep_3OHDrJpyVrbFKOkIJSFNvmF0MEz', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrJq1P3gEcBGTdi22I8wj694', 'acme', 'root', '--api-key', 'endpoint.create', 'ep_3OHDrJq0viDACr7yoB4IhfgukBW', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrJq2XMWJKH4Nd2XGbvr9VIb', 'acme', 'root', '--api-key', 'endpoint.disable', 'ep_3OHDrJq0viDACr7yoB4IhfgukBW', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrJq7Vu4I2qOebqaq11MzyBh', 'acme', 'root', '--api-key', 'endpoint.create', 'ep_3OHDrJq67Ngijtf0yFzMl9a3WPh', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrJq9wYir4AFXbyE9ac0qK3N', 'acme', 'root', '--api-key', 'endpoint.create', 'ep_3OHDrJq9dy9TIz3pKqHRYnd1tbF', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrJqBV00kupOjEY8ADlj24ZL', 'acme', 'root', '--api-key', 'endpoint.pause', 'ep_3OHDrJq9dy9TIz3pKqHRYnd1tbF', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrJqERFbi2jdFMjYK4vTtJud', 'acme', 'root', '--api-key', 'endpoint.create', 'ep_3OHDrJqE9OgIhddYPvkL2S7rjtZ', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrJqFLIV56DS6zZnetqGhPyt', 'acme', 'root', '--api-key', 'endpoint.pause', 'ep_3OHDrJqE9OgIhddYPvkL2S7rjtZ', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrJqJ4LdSFkLfThzDjeUPsaF', 'acme', 'root', '--api-key', 'endpoint.create', 'ep_3OHDrJqIVNJYZbNBS1xSCrQcM7n', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrJqJl1WHBMg3GgojLhDas9d', 'acme', 'root', '--api-key', 'endpoint.pause', 'ep_3OHDrJqIVNJYZbNBS1xSCrQcM7n', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrJqLQyaRohUDrRdCQ3OsXal', 'acme', 'root', '--api-key', 'endpoint.create', 'ep_3OHDrJqLDT9YqcR0jLjWALYLp3B', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrJqMBbpSvwcKc6KKXu83j3H', 'acme', 'root', '--api-key', 'endpoint.pause', 'ep_3OHDrJqLDT9YqcR0jLjWALYLp3B', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrJqOmL5bWbt51vr0ikytYca', 'acme', 'root', '--api-key', 'endpoint.create', 'ep_3OHDrJqO2aVaJvwcFWEGVzZhrY6', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrRYfXrtdt2XfBXFOCKKgYWc', 'acme', 'root', '--api-key', 'endpoint.pause', 'ep_3OHDrJqO2aVaJvwcFWEGVzZhrY6', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrRZ4MT8inwkQCjw4F5wm2BA', 'acme', 'root', '--api-key', 'endpoint.recover', 'ep_3OHDrJpyVrbFKOkIJSFNvmF0MEz', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrZP8jVSpo4qX1IQGKFkom5M', 'acme', 'root', '--api-key', 'endpoint.test', 'ep_3OHDrJpuDGjDENHu0apOi10vv54', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrZPCkFqjAHPZpOD9oRoZ97h', 'acme', 'root', '--api-key', 'endpoint.rotate_secret', 'ep_3OHDrJq67Ngijtf0yFzMl9a3WPh', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrZPGXi58a8URnOK0ZajvzLn', '', 'root', '--api-key', 'key.create', 'key_3OHDrZPG50G4tevsNDis4ng9ikT', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrZPGrcNPuABlDZTrNo2WRp2', '', 'root', '--api-key', 'repair.cancel', 'rep_3OHDrZPHEXinQB3IVBPFYvXDzfF', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrZRxZraiNHViv5fxm5CofMk', 'acme', 'root', '--api-key', 'endpoint.read_secret', 'ep_3OHDrJpuDGjDENHu0apOi10vv54', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrZS137X1kHM7cdBjmowot0Z', 'acme', 'root', '--api-key', 'endpoint.read_secret', 'ep_3OHDrJq67Ngijtf0yFzMl9a3WPh', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrZSQoU3nutkddo8bYCbA0H3', 'shop', 'root', '--api-key', 'endpoint.create', 'ep_3OHDrZSQlZuau6zFoHdjmkhmvgF', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrhBh4MjGt3qFvwYqJ6ycqD8', 'shop', 'root', '--api-key', 'payload.remove', 'removed', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrozjoS7qIciynSIqJ8uBKSx', 'billing', 'root', '--api-key', 'endpoint.create', 'ep_3OHDrozi8KYOxURC275FOufIhOQ', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrozlN4gZkbyMwIsZ5v3DOlm', 'billing', 'root', '--api-key', 'endpoint.create', 'ep_3OHDrozkoWjpQW8dnb7neiv8NaJ', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrozmb7QGLO7Aqt96JQfv3ni', 'billing', 'root', '--api-key', 'endpoint.create', 'ep_3OHDrozmNTCTz7fgqHINks9DnCc', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDroznx650kFVqBFOMXdAkdd4', 'billing', 'root', '--api-key', 'endpoint.create', 'ep_3OHDroznz9KcOhaXKv8GZC3ZHj1', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrozp6Sbma2yPTVisZhCuvzr', 'billing', 'root', '--api-key', 'endpoint.pause', 'ep_3OHDroznz9KcOhaXKv8GZC3ZHj1', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrwjL09MjSzcsSfSZStOhLL3', 'bank', 'root', '--api-key', 'endpoint.create', 'ep_3OHDrwjKVTKbQ93w4RTBUAs6hsd', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrwjLHY6kwHEyDNLciLJlIRM', 'bank', 'root', '--api-key', 'endpoint.pause', 'ep_3OHDrwjKVTKbQ93w4RTBUAs6hsd', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrwjN8fz0N936SVZgnSLuoa6', 'bank', 'root', '--api-key', 'endpoint.create', 'ep_3OHDrwjNFjDd2C9usg979J2rMp8', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrwjNd80GUJxFKruPKIQgPhJ', 'bank', 'root', '--api-key', 'endpoint.pause', 'ep_3OHDrwjNFjDd2C9usg979J2rMp8', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrwmWWxyJdiHepMiT704hcqM', 'stuck', 'root', '--api-key', 'endpoint.create', 'ep_3OHDrwmWKbkY16RbCpqBTVR1C0N', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrwmXlvjmqus0pUDAvrYxmOM', 'stuck', 'root', '--api-key', 'endpoint.pause', 'ep_3OHDrwmWKbkY16RbCpqBTVR1C0N', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrwpDhdBTXk4euCCXdqNwsNN', 'stuck', 'root', '--api-key', 'delivery.give_up', 'dlv_3OHDrwmYn7LN7bgVUreRonrFxmg', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDrwpMehNUBFXNJvYEA0SN1JS', 'puller', 'root', '--api-key', 'endpoint.create', 'ep_3OHDrwpM5by9NEerECQrkNf8mlB', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDs4XxLHklTAnkCa6btPRgVvr', 'puller', 'root', '--api-key', 'endpoint.read_secret', 'ep_3OHDrwpM5by9NEerECQrkNf8mlB', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDs4Y0ypQe9Zw7P6G2E6h4SqM', 'secured', 'root', '--api-key', 'endpoint.create', 'ep_3OHDs4Xzr1GLdDyatktrlMqErb0', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDs4Y4CN2aI2bbiYG9F07OSWE', 'secured', 'root', '--api-key', 'endpoint.create', 'ep_3OHDs4Y4DStx6oufvf7qbb1jKiK', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDs4Y7MTYKoA4k4yHHhSn9rlN', 'secured', 'root', '--api-key', 'endpoint.create', 'ep_3OHDs4Y7XAwRD1pIUGTrAcxnoLe', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDs4agcBZa6DGiPl0TKkl1mPA', 'nobody', 'root', '--api-key', 'dead_letter.correct', '3OHDs4YMDrzAq9WUqeizxucHt2J', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDsCJJcPDun5PkEE83CECCMss', '', 'root', '--api-key', 'key.create', 'key_3OHDsCJJBaBMuaCMdlGGAbNywdS', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDsCJLcRGwGLDNEOmheXqzM1n', '', 'key_3OHDsCJJBaBMuaCMdlGGAbNywdS', 'support', 'console.sign_in', 'key_3OHDsCJJBaBMuaCMdlGGAbNywdS', '');
INSERT INTO public.audit (id, tenant, actor_id, actor_name, action, target, fields) VALUES ('aud_3OHDsCN0nAEqAwp0V6rJc7rJ3zm', 'nobody', 'root', '--api-key', 'repair.republish', 'rep_3OHDsCN1M8aLvxRBVP3mFyBsyIS', '');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (0, 'ep_3OHDrJq9dy9TIz3pKqHRYnd1tbF', 6, 'dlv_3OHDrJqQBpnn2h4L7EnuC0DlUSK', 1798791796736, '\x0a1f646c765f334f4844724a715142706e6e3268344c37456e754330446c55534b121e65705f334f4844724a713964793954497a33704b714852596e64317462461a1b334f4844724a715142706e6e36314f38417443377633334679326e22330a0461636d65120d6f726465722e637265617465641a0468747470220c08f4c4ddd90610c0b5e0d8022a046e756c6c4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHDrJqE9OgIhddYPvkL2S7rjtZ', 1, 'dlv_3OHDrJqQBpnmv6yxbPUjf3RStst', 1798791796736, '\x0a1f646c765f334f4844724a715142706e6d763679786250556a66335253747374121e65705f334f4844724a7145394f67496864645950766b4c325337726a745a1a1b334f4844724a715142706e6e36314f38417443377633334679326e22330a0461636d65120d6f726465722e637265617465641a0468747470220c08f4c4ddd90610c0b5e0d8022a046e756c6c4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHDrJqIVNJYZbNBS1xSCrQcM7n', 2, 'dlv_3OHDrJqQBpnmu0fQBMUgOLbR61H', 1798791796736, '\x0a1f646c765f334f4844724a715142706e6d75306651424d55674f4c6252363148121e65705f334f4844724a7149564e4a595a624e4253317853437251634d376e1a1b334f4844724a715142706e6e36314f38417443377633334679326e22330a0461636d65120d6f726465722e637265617465641a0468747470220c08f4c4ddd90610c0b5e0d8022a046e756c6c4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHDrJqLDT9YqcR0jLjWALYLp3B', 3, 'dlv_3OHDrJqQBpnmsOjN6kSfAkjbrnw', 1798791796736, '\x0a1f646c765f334f4844724a715142706e6d734f6a4e366b5366416b6a62726e77121e65705f334f4844724a714c44543959716352306a4c6a57414c594c7033421a1b334f4844724a715142706e6e36314f38417443377633334679326e22330a0461636d65120d6f726465722e637265617465641a0468747470220c08f4c4ddd90610c0b5e0d8022a046e756c6c4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (0, 'ep_3OHDrJq9dy9TIz3pKqHRYnd1tbF', 9, 'dlv_3OHDrJqi0rbZd1lPSy4zaDH2BVy', 1798791796789, '\x0a1f646c765f334f4844724a71693072625a64316c505379347a61444832425679121e65705f334f4844724a713964793954497a33704b714852596e64317462461a1b334f4844724a71693072625a6c4762344f555842714945754f6462226f0a0461636d65120a6f726465722e706169641a046a736f6e220c08f4c4ddd9061080e5aceb022a437b22746f74616c223a2031392e39302c2022626967223a2031323334353637383930313233343536373839302c202274657874223a20223cc3bc5c75303030303e227d4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (0, 'ep_3OHDrJq9dy9TIz3pKqHRYnd1tbF', 10, 'dlv_3OHDrJqkkrsmTWQxH1UpAXVPiW2', 1798791796789, '\x0a1f646c765f334f4844724a716b6b72736d545751784831557041585650695732121e65705f334f4844724a713964793954497a33704b714852596e64317462461a1b334f4844724a716b6b72736d664669484848656832466a7934397522480a0461636d65120d6f726465722e736869707065641a16636c6f75642d35363638373863306337643638326564220c08f4c4ddd9061080809bee022a075b312c2020325d4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHDrJqE9OgIhddYPvkL2S7rjtZ', 5, 'dlv_3OHDrJqi0rbZVOz87Xl48FZ7mkr', 1798791796789, '\x0a1f646c765f334f4844724a71693072625a564f7a3837586c3438465a376d6b72121e65705f334f4844724a7145394f67496864645950766b4c325337726a745a1a1b334f4844724a71693072625a6c4762344f555842714945754f6462226f0a0461636d65120a6f726465722e706169641a046a736f6e220c08f4c4ddd9061080e5aceb022a437b22746f74616c223a2031392e39302c2022626967223a2031323334353637383930313233343536373839302c202274657874223a20223cc3bc5c75303030303e227d4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHDrJqE9OgIhddYPvkL2S7rjtZ', 10, 'dlv_3OHDrJqkkrsmjoX9a7zb3vCuZPE', 1798791796789, '\x0a1f646c765f334f4844724a716b6b72736d6a6f583961377a62337643755a5045121e65705f334f4844724a7145394f67496864645950766b4c325337726a745a1a1b334f4844724a716b6b72736d664669484848656832466a7934397522480a0461636d65120d6f726465722e736869707065641a16636c6f75642d35363638373863306337643638326564220c08f4c4ddd9061080809bee022a075b312c2020325d4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHDrJqIVNJYZbNBS1xSCrQcM7n', 6, 'dlv_3OHDrJqi0rbZerL7RLyWFoSxGNC', 1798791796789, '\x0a1f646c765f334f4844724a71693072625a65724c37524c7957466f5378474e43121e65705f334f4844724a7149564e4a595a624e4253317853437251634d376e1a1b334f4844724a71693072625a6c4762344f555842714945754f6462226f0a0461636d65120a6f726465722e706169641a046a736f6e220c08f4c4ddd9061080e5aceb022a437b22746f74616c223a2031392e39302c2022626967223a2031323334353637383930313233343536373839302c202274657874223a20223cc3bc5c75303030303e227d4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHDrJqIVNJYZbNBS1xSCrQcM7n', 11, 'dlv_3OHDrJqkkrsmbx8gkMul0fsGWhP', 1798791796789, '\x0a1f646c765f334f4844724a716b6b72736d627838676b4d756c30667347576850121e65705f334f4844724a7149564e4a595a624e4253317853437251634d376e1a1b334f4844724a716b6b72736d664669484848656832466a7934397522480a0461636d65120d6f726465722e736869707065641a16636c6f75642d35363638373863306337643638326564220c08f4c4ddd9061080809bee022a075b312c2020325d4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHDrJqLDT9YqcR0jLjWALYLp3B', 7, 'dlv_3OHDrJqi0rbZWQuY1vpbHN1t7wl', 1798791796789, '\x0a1f646c765f334f4844724a71693072625a5751755931767062484e317437776c121e65705f334f4844724a714c44543959716352306a4c6a57414c594c7033421a1b334f4844724a71693072625a6c4762344f555842714945754f6462226f0a0461636d65120a6f726465722e706169641a046a736f6e220c08f4c4ddd9061080e5aceb022a437b22746f74616c223a2031392e39302c2022626967223a2031323334353637383930313233343536373839302c202274657874223a20223cc3bc5c75303030303e227d4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHDrJqLDT9YqcR0jLjWALYLp3B', 12, 'dlv_3OHDrJqkkrsmlHukFX7VY8hlsY6', 1798791796789, '\x0a1f646c765f334f4844724a716b6b72736d6c48756b465837565938686c735936121e65705f334f4844724a714c44543959716352306a4c6a57414c594c7033421a1b334f4844724a716b6b72736d664669484848656832466a7934397522480a0461636d65120d6f726465722e736869707065641a16636c6f75642d35363638373863306337643638326564220c08f4c4ddd9061080809bee022a075b312c2020325d4202763128015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (0, 'ep_3OHDrJq9dy9TIz3pKqHRYnd1tbF', 11, 'dlv_3OHDrJqpmXiz083f5MUKredk6QZ', 1798791796824, '\x0a1f646c765f334f4844724a71706d58697a30383366354d554b7265646b36515a121e65705f334f4844724a713964793954497a33704b714852596e64317462461a1b334f4844724a71706d58697979656c6a6135767634666c63493731224f0a0461636d65120c6f726465722e7061636b65641a06736f75726365220608c0d490cd062a097b226e223a3165337d420276324a120a08582d53746174757312067061636b65645206736f7572636528015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHDrJqE9OgIhddYPvkL2S7rjtZ', 14, 'dlv_3OHDrJqpmXiylkB98MHzg46zGcq', 1798791796824, '\x0a1f646c765f334f4844724a71706d5869796c6b4239384d487a6734367a476371121e65705f334f4844724a7145394f67496864645950766b4c325337726a745a1a1b334f4844724a71706d58697979656c6a6135767634666c63493731224f0a0461636d65120c6f726465722e7061636b65641a06736f75726365220608c0d490cd062a097b226e223a3165337d420276324a120a08582d53746174757312067061636b65645206736f7572636528015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHDrJqIVNJYZbNBS1xSCrQcM7n', 15, 'dlv_3OHDrJqpmXiyhsovkENkU4RO2pb', 1798791796824, '\x0a1f646c765f334f4844724a71706d58697968736f766b454e6b5534524f327062121e65705f334f4844724a7149564e4a595a624e4253317853437251634d376e1a1b334f4844724a71706d58697979656c6a6135767634666c63493731224f0a0461636d65120c6f726465722e7061636b65641a06736f75726365220608c0d490cd062a097b226e223a3165337d420276324a120a08582d53746174757312067061636b65645206736f7572636528015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHDrJqLDT9YqcR0jLjWALYLp3B', 16, 'dlv_3OHDrJqpmXiz2LnwHhyNiX0CWDP', 1798791796824, '\x0a1f646c765f334f4844724a71706d58697a324c6e774868794e69583043574450121e65705f334f4844724a714c44543959716352306a4c6a57414c594c7033421a1b334f4844724a71706d58697979656c6a6135767634666c63493731224f0a0461636d65120c6f726465722e7061636b65641a06736f75726365220608c0d490cd062a097b226e223a3165337d420276324a120a08582d53746174757312067061636b65645206736f7572636528015811');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (0, 'ep_3OHDroznz9KcOhaXKv8GZC3ZHj1', 14, 'dlv_3OHDrozqEbaP71ibxI6ke8kdmme', 1798791800645, '\x0a1f646c765f334f4844726f7a7145626150373169627849366b65386b646d6d65121e65705f334f4844726f7a6e7a394b634f6861584b7638475a43335a486a311a1b334f4844726f7a714562614f7342736e41587950474e6474306c64223e0a0762696c6c696e67120c696e766f6963652e73656e741a027632220c08f8c4ddd90610c0b4b2a2022a0f7b226964223a20313034322e35307d420276322801581a');
INSERT INTO public.backlog (source_partition, endpoint_id, source_offset, delivery_id, parked_at, record) VALUES (1, 'ep_3OHDrJqO2aVaJvwcFWEGVzZhrY6', 33, 'dlv_3OHDrJqi0rbZXupyT5bVlr7JUTI', 1798791811818, '\x0a1f646c765f334f4844724a71693072625a58757079543562566c72374a555449121e65705f334f4844724a714f326156614a76776346574547567a5a687259361a1b334f4844724a71693072625a6c4762344f555842714945754f6462226f0a0461636d65120a6f726465722e706169641a046a736f6e220c08f4c4ddd9061080e5aceb022a437b22746f74616c223a2031392e39302c2022626967223a2031323334353637383930313233343536373839302c202274657874223a20223cc3bc5c75303030303e227d420276312802320c0883c5ddd90610eca1978003');
INSERT INTO public.cancellations (repair_id, tenant, event_type, since_at, until_at) VALUES ('rep_3OHDrZPHEXinQB3IVBPFYvXDzfF', '', 'other.*', 1577836800000, 1798791798550);
INSERT INTO public.catalog (revision) VALUES (36);
INSERT INTO public.console_sessions (token_hash, actor_id, actor_name, scope, key_id, proof, expires_at) VALUES ('\x55373ad3a9d05e400c4750362387c95480732762aace31572d24eee40a46bc22', 'key_3OHDsCJJBaBMuaCMdlGGAbNywdS', 'support', 'support', 'key_3OHDsCJJBaBMuaCMdlGGAbNywdS', '\xbc035e71973bda9f768069b9e25596596fb32032930f31637f5569b5955d2ffa', 4954508603107);
INSERT INTO public.dead_letters (id, tenant, reason, source_topic, source_partition, source_offset, truncated, record_headers, record_key, record_value, republished_at, event_ref, event_id, event_type, payload_removed, tenants, group_id, republished_from, claimed_until, corrected_event_id, corrected_tenant) VALUES ('3OHDrJqnxCsDUNpmt1DmPlWhMXc', '', 'tenant: not valid JSON: it ends too early', 'e2e-sah2oa42mg.events', 1, 6, 0, 'null', '\x62726f6b656e', '\x7b2274656e616e74223a202261636d65ff', 0, '3OHDrJqnxCsDUNpmt1DmPlWhMXc', '', '', 0, '', 'grp_c5d681189ea42c08', '', 0, '', '');
INSERT INTO public.dead_letters (id, tenant, reason, source_topic, source_partition, source_offset, truncated, record_headers, record_key, record_value, republished_at, event_ref, event_id, event_type, payload_removed, tenants, group_id, republished_from, claimed_until, corrected_event_id, corrected_tenant) VALUES ('3OHDs4YMDrzAq9WUqeizxucHt2J', 'nobody', 'tenant: is required', 'e2e-sah2oa42mg.events', 0, 2, 0, 'null', '\x6f6e652d706172746974696f6e', '\x7b2274797065223a20227465726d732e6368616e676564222c20226964223a2022636f72726563746564222c202264617461223a20357d', 1798791802705, '3OHDs4YMDrzAq9WUqeizxucHt2J', 'corrected', 'terms.changed', 0, '', 'grp_df51945944607ad9', '', 1798791832701, 'corrected', 'nobody');
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrC1P35cI9Nt1uyvVCH7jVz2', 'initech', 'ep_3OHDrC1ErqtK63etxbsEXadtNDP', '3OHDrC1P35cI9K3gelsTA9Opmp4', 'terms.changed', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004f3c4ddd906108004ec98cbfc01180c3281e8030a16cb830f21c7c0c0b12485038a121a9a048712259b0d88121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189977159cf82405f05a9fdb4be6f493a2d089cc2433705a334f97adc9d099d79480204bf2d84bc121f9f11bd2f303861663535398b1a53be87bf88c0831802720aa1100db8321bc554e8c23a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8321bf5474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrC1P35cIJQxdDBRJRfLBrzX', 'globex', 'ep_3OHDrC0q5kTluIowpQPH55SZjwV', '3OHDrC1P35cHyvVNXQtQnDNA2kw', 'terms.changed', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004f3c4ddd90610800490aee2fc0118053281e8030a16cb830f21c7c0c0b13384038a121a9a048712259b0d88121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189977159cf8240e0d5ba4a4a316e7f87809de506675ebfa773b45444267cc7cdb1aafe2796979c121f9f11bd2f303861663535398b1a53be87bf88c0831802720aa1100db8321bc554e8c23a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8321bf5474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrC1RKlBIfEjB3Jo9JSHqJd8', 'initech', 'ep_3OHDrC1ErqtK63etxbsEXadtNDP', '3OHDrC1RKlBIm180lmD5HqOlbVb', 'terms.changed', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004f3c4ddd906108004b9a999870218043281f2030a16cb830f21c7c0c0b12485038a121f9a098712259b0d88121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189977159cf8240d448e3f66d0e33d06cccb5d5c93dacd3c2c1ccfdf947fb44530bc726393d56bb121f9f11bd2f303861663535398b1a58be87bf88c0831802720aa1100db8321bc564e3c23a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8321bf5474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrC1RKlBIgsJSDCLkfJhPtgG', 'globex', 'ep_3OHDrC0q5kTluIowpQPH55SZjwV', '3OHDrC1RKlBIqmC7tVHeATabBTu', 'terms.changed', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004f3c4ddd906108004b1c182870218053281f2030a16cb830f21c7c0c0b13384038a121f9a098712259b0d88121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189977159cf82402d878679031b38e5ca44b9498deaf68c34ec573e0953bb15fc0dd4ff070615de121f9f11bd2f303861663535398b1a58be87bf88c0831802720aa1100db8321bc564e3c23a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8321bf5474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrC4llUa5AdaKw41jkzBZM8v', 'globex', 'ep_3OHDrC0q5kTluIowpQPH55SZjwV', '3OHDrC1UzQsuWBz6C1dnipdVRkI', 'stock.low', 4, 0, 1, 0, 0, 'dlv_3OHDrC4llUa5AdaKw41jkzBZM8v', '', 0, '\x010801120c088004f3c4ddd906108004e1db95ba0318013281f0030a16cb830f21c7c0c0b13384038a12229a0c756e7375627363726962656412219b0973746f636b2e6c6f77121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189977159cf8240e3b76af7af6fb6bfd2658cbc6781cdf0992dd7b5ee8be7746838749272547362121f9f11bd2f303861663535398b1a57be756e73756273637269626564bf73746f636b2e6c6f77c0831802720aa1100db8321bc574e1c23a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8321bf5474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJn0b9izRea9FDhGFloA0dz', 'initech', 'ep_3OHDrC1ErqtK63etxbsEXadtNDP', '3OHDrJn0b9izik5N4nnjAiaDOZC', 'terms.changed', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004f4c4ddd906108004dfdde5810118033281f4030a16cb830f21c7c0c0b12485038a12209a0a8712259b0d88121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189977169cf8240f728038bd8ab76208440ce93912c966795a2d7f86e48053171274fc71fa5d68f121f9f11bd2f303861663535398b1a59be87bf88c0831802720aa1100db8321bc559e3c23a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8321bf6474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqQBpnn3zlLUrSbgdoVaM2', 'acme', 'ep_3OHDrJpuDGjDENHu0apOi10vv54', '3OHDrJqQBpnn61O8AtC7v33Fy2n', 'order.created', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004f4c4ddd906108004b5d59ce80218043281b7040a1fcb830f21c7c0c0b1538801cc8a121c0a14bab5048712270a16bab60d88121f0a19ba2d4576656e742d56657273696f6e12027631123a0a17bab71f8512210a1cbab801311212b10487121fb20a820a71899771691271b35c7631612c84562c45514db990a518a8a6a9269b1712ad31a351d1d294704f286fc8ac6439c821546161bd07636b7a9b2786accd0c6d98d8c620fdc44068c5ed2f459d161c1000003d3d121f9f11bd2f303861663535398b1a46c388c4831802720aa1100db8321bc627e3c22a086139819e1781a1558002c1ab3a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8321bf6474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqi0rbZT7cqRclOec0dA3c', 'acme', 'ep_3OHDrJpuDGjDENHu0apOi10vv54', '3OHDrJqi0rbZlGb4OUXBqIEuOdb', 'order.paid', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004f4c4ddd906108004b08abbfa023281b1040a1fcb830f21c7c0c0b1538801cc8a121c0a14bab5048712240a16bab60a88121f0a19ba2d4576656e742d56657273696f6e12027631123a0a17bab71f8512210a1cbab801311212b10487121fb20a820a71899771691271b35c7631612c8456136665ee0950dcd3da14b0aa1e61c6c1367a795c2e0c4c0be0dcb89b4730980ac6507c4b465ef37b710cad8f612f6a270547e813e7ba6c14b45e8af41397ae01083d3d121f9f11bd2f303861663535398b1a43c388c4831802720aa1100db8321bc667e2c22a086139819e1781a1558002c1ab3a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8321bf6474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqkkrsmTwoM5xjhBiJybn6', 'acme', 'ep_3OHDrJpuDGjDENHu0apOi10vv54', '3OHDrJqkkrsmfFiHHHeh2Fjy49u', 'order.shipped', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004f4c4ddd90610800489ecbb87033281db040a1fcb830f21c7c0c0b1538801cc8a122e0a14bab5168712270a16bab60d88121f0a19ba2d4576656e742d56657273696f6e12027631123a0a17bab71f8512210a1cbab801311224b11687121fb20a820a71899771691271b35c7631612c8456c43b349dd4f390bc6afb665ff53011276c86dcfde9868be959b8a9090507693588d0bd8de5f750f43c2b9bbbbacbe69c3340788bcbbbafe7a01ed4ffbca14003003d3d121f9f11bd2f303861663535398b1a46c388c4831802720aa1100db8321bc667e8c22a086139819e1781a1558002c1ab3a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8321bf6474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqpmXiz2rgqqEdSRyz5Ak3', 'acme', 'ep_3OHDrJpuDGjDENHu0apOi10vv54', '3OHDrJqpmXiyyelja5vv4flcI71', 'order.packed', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004f4c4ddd906108004d99fa0930318013281c9040a1fcb830f21c7c0c0b1538801cc8a121e0a14bab5068712260a16bab60c88121f0a19ba2d4576656e742d56657273696f6e12027632123a0a17bab71f8512210a1cbab801311214b10687121fb20a820a71899771691271b35c7631612c8456af2644cb576eb6d6117c20fad1e9e4dbfe045b95cd9957641a9c07a5f366a8862c72bab6ebec267b8e608931cc2c9247d562c3e07ef8ffe57bb7e46b62f68301043d3d12120a08582d53746174757312067061636b6564121f9f11bd2f303861663535398b1a41c388c4831402620aa3101db2000be0c22a086139819e1781a1558002c1ab3a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8321bf6474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqQBpnmsOjN6kSfAkjbrnw', 'acme', 'ep_3OHDrJqLDT9YqcR0jLjWALYLp3B', '3OHDrJqQBpnn61O8AtC7v33Fy2n', 'order.created', 1, 0, 0, 1798791796723, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqQBpnmu0fQBMUgOLbR61H', 'acme', 'ep_3OHDrJqIVNJYZbNBS1xSCrQcM7n', '3OHDrJqQBpnn61O8AtC7v33Fy2n', 'order.created', 1, 0, 0, 1798791796723, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqQBpnmv6yxbPUjf3RStst', 'acme', 'ep_3OHDrJqE9OgIhddYPvkL2S7rjtZ', '3OHDrJqQBpnn61O8AtC7v33Fy2n', 'order.created', 1, 0, 0, 1798791796723, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqQBpnn2h4L7EnuC0DlUSK', 'acme', 'ep_3OHDrJq9dy9TIz3pKqHRYnd1tbF', '3OHDrJqQBpnn61O8AtC7v33Fy2n', 'order.created', 1, 0, 0, 1798791796723, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqi0rbZVOz87Xl48FZ7mkr', 'acme', 'ep_3OHDrJqE9OgIhddYPvkL2S7rjtZ', '3OHDrJqi0rbZlGb4OUXBqIEuOdb', 'order.paid', 1, 0, 0, 1798791796762, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqi0rbZWQuY1vpbHN1t7wl', 'acme', 'ep_3OHDrJqLDT9YqcR0jLjWALYLp3B', '3OHDrJqi0rbZlGb4OUXBqIEuOdb', 'order.paid', 1, 0, 0, 1798791796762, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqi0rbZWSQZBwmlc319OpH', 'acme', 'ep_3OHDrJq67Ngijtf0yFzMl9a3WPh', '3OHDrJqi0rbZlGb4OUXBqIEuOdb', 'order.paid', 2, 8, 0, 0, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqi0rbZXupyT5bVlr7JUTI', 'acme', 'ep_3OHDrJqO2aVaJvwcFWEGVzZhrY6', '3OHDrJqi0rbZlGb4OUXBqIEuOdb', 'order.paid', 1, 0, 1, 1798791811805, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqi0rbZbtHpp6JzClgktYz', 'acme', 'ep_3OHDrJq0viDACr7yoB4IhfgukBW', '3OHDrJqi0rbZlGb4OUXBqIEuOdb', 'order.paid', 2, 4, 0, 0, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqi0rbZd1lPSy4zaDH2BVy', 'acme', 'ep_3OHDrJq9dy9TIz3pKqHRYnd1tbF', '3OHDrJqi0rbZlGb4OUXBqIEuOdb', 'order.paid', 1, 0, 0, 1798791796762, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqi0rbZerL7RLyWFoSxGNC', 'acme', 'ep_3OHDrJqIVNJYZbNBS1xSCrQcM7n', '3OHDrJqi0rbZlGb4OUXBqIEuOdb', 'order.paid', 1, 0, 0, 1798791796762, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqkkrsmTWQxH1UpAXVPiW2', 'acme', 'ep_3OHDrJq9dy9TIz3pKqHRYnd1tbF', '3OHDrJqkkrsmfFiHHHeh2Fjy49u', 'order.shipped', 1, 0, 0, 1798791796768, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqkkrsmbx8gkMul0fsGWhP', 'acme', 'ep_3OHDrJqIVNJYZbNBS1xSCrQcM7n', '3OHDrJqkkrsmfFiHHHeh2Fjy49u', 'order.shipped', 1, 0, 0, 1798791796768, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqkkrsmjoX9a7zb3vCuZPE', 'acme', 'ep_3OHDrJqE9OgIhddYPvkL2S7rjtZ', '3OHDrJqkkrsmfFiHHHeh2Fjy49u', 'order.shipped', 1, 0, 0, 1798791796768, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqkkrsmlHukFX7VY8hlsY6', 'acme', 'ep_3OHDrJqLDT9YqcR0jLjWALYLp3B', '3OHDrJqkkrsmfFiHHHeh2Fjy49u', 'order.shipped', 1, 0, 0, 1798791796768, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqpmXiyhsovkENkU4RO2pb', 'acme', 'ep_3OHDrJqIVNJYZbNBS1xSCrQcM7n', '3OHDrJqpmXiyyelja5vv4flcI71', 'order.packed', 1, 0, 0, 1798791796779, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqpmXiylkB98MHzg46zGcq', 'acme', 'ep_3OHDrJqE9OgIhddYPvkL2S7rjtZ', '3OHDrJqpmXiyyelja5vv4flcI71', 'order.packed', 1, 0, 0, 1798791796779, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqpmXiz083f5MUKredk6QZ', 'acme', 'ep_3OHDrJq9dy9TIz3pKqHRYnd1tbF', '3OHDrJqpmXiyyelja5vv4flcI71', 'order.packed', 1, 0, 0, 1798791796779, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqpmXiz2LnwHhyNiX0CWDP', 'acme', 'ep_3OHDrJqLDT9YqcR0jLjWALYLp3B', '3OHDrJqpmXiyyelja5vv4flcI71', 'order.packed', 1, 0, 0, 1798791796779, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrJqi0rbZpQ1CJkDDCazDhlL', 'acme', 'ep_3OHDrJpyVrbFKOkIJSFNvmF0MEz', '3OHDrJqi0rbZlGb4OUXBqIEuOdb', 'order.paid', 3, 2, 1, 0, 0, '', 'dlv_3OHDrRYjutx35FWmSWXSjlzIlOS', 1, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrRYjutx35FWmSWXSjlzIlOS', 'acme', 'ep_3OHDrJpyVrbFKOkIJSFNvmF0MEz', '3OHDrJqi0rbZlGb4OUXBqIEuOdb', 'order.paid', 3, 2, 1, 0, 0, 'dlv_3OHDrJqi0rbZpQ1CJkDDCazDhlL', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrZP4BDwNkroWIP1bd9FUvQB', 'acme', 'ep_3OHDrJpuDGjDENHu0apOi10vv54', '3OHDrZP4BI5iBxxI8RGwOMpoWYC', 'hookferry.test', 4, 0, 1, 0, 1, '', '', 1, '\x010801120c088004f6c4ddd906108004929ad6f80132819e050a1fcb830f21c7c0c0b1538801cc8a12370a14bab51f8712280a16bab60e88121f0a19ba2d4576656e742d56657273696f6e12027632123a0a17bab71f8512210a1cbab8013112210a19ba2d44656c69766572792d54657374120474727565122db11f87121fb20a820a71899771891271b35c7631612c84563316bdcdb5cbf187e768be1ff4e55687c6db8351dd39d86710fde5b587381aec52ec1d23b7f16af83f231b3ed2da91116f62d1bcdfa6336c75f7b5fe4dafc5000c3d3d121f9f11bd2f303861663535398b1a47c388c4831802720aa1100db8321bc825e1c1220d2c2274657374223a747275657d2a086139819e1781a1558002c1ab3a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8321bf8474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrZST57gckuS6r5Vi9skXzDp', 'shop', 'ep_3OHDrZSQlZuau6zFoHdjmkhmvgF', '3OHDrZST57gcsqLYr2yALKoDXzY', 'order.created', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004f6c4ddd906108004f6abbadb0318033281e8030a16cb830f21c7c0c0b19331058a121a9a048712259b0d88121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189977189cf82406019879d5bacac24b1ac7be163f6b7715c6b983c223c3efe52b658a93a99a8dd121f9f11bd2f303861663535398b1a53be87bf88c0831802720aa1100db8321bc889e3c23a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8321bf9474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrZSUS7pEU2NjVqLrikWk7JG', 'shop', 'ep_3OHDrZSQlZuau6zFoHdjmkhmvgF', '3OHDrZSUS7pEUZYLIOYjUczTT4Y', 'order.created', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004f6c4ddd906108004ff8e9cdc0318013281ee030a16cb830f21c7c0c0b19331058a121d9a0772656d6f76656412259b0d6f726465722e63726561746564121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189977189cf824062e0f806409f1d4e9455752cfc6e08d70306694310f0a62c9a3b3a873caa87d0121f9f11bd2f303861663535398b1a56be72656d6f766564bf6f726465722e63726561746564c0831802720aa1100db8321bc889e6c23a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8321bf8474d54', NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrZSVp7xqENexZ6OuQn0X4Fd', 'shop', 'ep_3OHDrZSQlZuau6zFoHdjmkhmvgF', '3OHDrZSVp7xqAjFTgB2tAInkgp3', 'password.reset', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004f6c4ddd906108004c8b3a5dc0318013281f0030a16cb830f21c7c0c0b19331058a121d9a078712269b0e88121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189977189cf8240abd3005eecb8b839b3346137f705b2b792b2d82d290c456fa03108c8e8a66af0121f9f11bd2f303861663535398b1a57be87bf88c0831802720aa1100db8321bc889e9c23a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8321bf8474d54', NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrozqEbaP71ibxI6ke8kdmme', 'billing', 'ep_3OHDroznz9KcOhaXKv8GZC3ZHj1', '3OHDrozqEbaOsBsnAXyPGNdt0ld', 'invoice.sent', 1, 0, 0, 1798791800609, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrozqEbaOiZp99buawh41BaL', 'billing', 'ep_3OHDrozkoWjpQW8dnb7neiv8NaJ', '3OHDrozqEbaOsBsnAXyPGNdt0ld', 'invoice.sent', 3, 9, 0, 0, 0, '', '', 0, NULL, NULL, NULL, '\x6e6f2073756368206b65793a206d697373696e673b20746573742061206669656c642074686174206d6179206265206d697373696e67207769746820686173282920286c696e6520312c20636f6c756d6e203529');
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrozqEbaOjALV0noEYeQ63z1', 'billing', 'ep_3OHDrozmNTCTz7fgqHINks9DnCc', '3OHDrozqEbaOsBsnAXyPGNdt0ld', 'invoice.sent', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004f8c4ddd906108004d487afba021802328192011a5fbe7632bf88c0831802720aa1100db8322bc006e9222c2276657273696f6e223a227632c23a2c0a246261745f822097eea5415355937af790c434e1fd322c1001220276323281b3030a16cb830f21c7c0c0b14388038a123a9a246261745f822097eea5415355937af790c434e1fd322c12279b0f686f6f6b66657272792e6261746368123d9c246261745f822097eea5415355937af790c434e1fd322c8d12190a14582d4c6f63616c6f792d42617463682d53697a6512013112679e50743d820a7189978100cf824022fce41a5b81901b181c50d357e231a829c46b199fc6da6a6885e6dd5065df71121f9f11bd2f303861663535398b3a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8322bf0474d54', '\x4f4b', NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrozqEbaOrEE6ahqH6sKPLRA', 'billing', 'ep_3OHDrozi8KYOxURC275FOufIhOQ', '3OHDrozqEbaOsBsnAXyPGNdt0ld', 'invoice.sent', 4, 0, 1, 0, 0, '', '', 0, '\x010801120c088004f8c4ddd906108004efd6a2ba02180232818d030a16cb830f21c7c0c0b16301058a12189a02763212249b0c88121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112389c1f858d12679e50743d820a7189978100cf82402a6144ea8eb9b9e8fd31f9844d0faa93f28f2b0ae61d18521b0468b83dc45f47121f9f11bd2f303861663535398b3a6ad11213a101321229a019d4d6b4e23031e6830e02720fb8322bf0474d54', '\x4f4b', '\x7b2274657874223a313034322e35307d', NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrwjTlTLZKgbENtcwxFpe3cb', 'bank', 'ep_3OHDrwjNFjDd2C9usg979J2rMp8', '3OHDrwjTlTLZKAItrd08lA579BL', 'account.changed', 1, 0, 0, 1798791801144, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrwjTlTLZbRs9CoAkQUsIzEe', 'bank', 'ep_3OHDrwjKVTKbQ93w4RTBUAs6hsd', '3OHDrwjTlTLZKAItrd08lA579BL', 'account.changed', 1, 0, 0, 1798791801144, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrwjV8TUB1hsZaEAGF9WL73M', 'bank', 'ep_3OHDrwjNFjDd2C9usg979J2rMp8', '3OHDrwjV8TUB6lZons1WWMCUc83', 'account.changed', 1, 0, 0, 1798791801147, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrwjV8TUB8MGT0U2pKxlseD0', 'bank', 'ep_3OHDrwjKVTKbQ93w4RTBUAs6hsd', '3OHDrwjV8TUB6lZons1WWMCUc83', 'account.changed', 1, 0, 0, 1798791801147, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrwjYn9BmloNvAhiBBizNxJG', 'bank', 'ep_3OHDrwjKVTKbQ93w4RTBUAs6hsd', '3OHDrwjYn9BmnesqHlWLJwzKLpM', 'account.changed', 1, 0, 0, 1798791801155, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrwjYn9Bn3ODwpUGSVCv2hjn', 'bank', 'ep_3OHDrwjNFjDd2C9usg979J2rMp8', '3OHDrwjYn9BmnesqHlWLJwzKLpM', 'account.changed', 1, 0, 0, 1798791801155, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrwjacU2aui5v4JuXwhOIm8Y', 'bank', 'ep_3OHDrwjKVTKbQ93w4RTBUAs6hsd', '3OHDrwjacU2b8LAFvxaxTQv1g2E', 'account.changed', 1, 0, 0, 1798791801159, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrwjacU2b5aI0xGthTDrGwic', 'bank', 'ep_3OHDrwjNFjDd2C9usg979J2rMp8', '3OHDrwjacU2b8LAFvxaxTQv1g2E', 'account.changed', 1, 0, 0, 1798791801159, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrwmYn7LN7bgVUreRonrFxmg', 'stuck', 'ep_3OHDrwmWKbkY16RbCpqBTVR1C0N', '3OHDrwmYn7LN46WQXhbDUHzeyCS', 'account.changed', 3, 11, 0, 0, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrwpNp4O8aOCNJQaSZsG6qa4', 'puller', 'ep_3OHDrwpM5by9NEerECQrkNf8mlB', '3OHDrwpNp4O8MDXZhQDJyO9xDck', 'account.changed', 1, 0, 0, 1798791801945, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.deliveries_20270101 (id, tenant, endpoint_id, event_ref, event_type, status, reason, attempt_count, next_attempt_at, test, replay_of, replayed_by, replayed, first_attempt, first_response, first_request, error) VALUES ('dlv_3OHDrwpPC4WkDGKYVIJZRCHhd5i', 'puller', 'ep_3OHDrwpM5by9NEerECQrkNf8mlB', '3OHDrwpPC4WkHsY58JoUEX0k8e2', 'account.changed', 1, 0, 0, 1798791801948, 0, '', '', 0, NULL, NULL, NULL, NULL);
INSERT INTO public.ended_deliveries (delivery_id, endpoint_id, ended_at) VALUES ('dlv_3OHDrwmYn7LN7bgVUreRonrFxmg', 'ep_3OHDrwmWKbkY16RbCpqBTVR1C0N', 1798791801925);
INSERT INTO public.endpoint_modes (endpoint_id, kind, ordered, pinned_partition, batch_max_events, batch_max_wait, batch_max_bytes) VALUES ('ep_3OHDrozmNTCTz7fgqHINks9DnCc', 0, false, NULL, 1, 1000, 1048576);
INSERT INTO public.endpoint_modes (endpoint_id, kind, ordered, pinned_partition, batch_max_events, batch_max_wait, batch_max_bytes) VALUES ('ep_3OHDrwjKVTKbQ93w4RTBUAs6hsd', 0, true, 1, 0, 0, 0);
INSERT INTO public.endpoint_modes (endpoint_id, kind, ordered, pinned_partition, batch_max_events, batch_max_wait, batch_max_bytes) VALUES ('ep_3OHDrwjNFjDd2C9usg979J2rMp8', 0, true, 1, 1, 2000, 1048576);
INSERT INTO public.endpoint_modes (endpoint_id, kind, ordered, pinned_partition, batch_max_events, batch_max_wait, batch_max_bytes) VALUES ('ep_3OHDrwmWKbkY16RbCpqBTVR1C0N', 0, true, 1, 0, 0, 0);
INSERT INTO public.endpoint_modes (endpoint_id, kind, ordered, pinned_partition, batch_max_events, batch_max_wait, batch_max_bytes) VALUES ('ep_3OHDrwpM5by9NEerECQrkNf8mlB', 1, true, 1, 0, 0, 0);
INSERT INTO public.endpoint_modes (endpoint_id, kind, ordered, pinned_partition, batch_max_events, batch_max_wait, batch_max_bytes) VALUES ('ep_3OHDs4Y4DStx6oufvf7qbb1jKiK', 2, false, NULL, 0, 0, 0);
INSERT INTO public.endpoint_modes (endpoint_id, kind, ordered, pinned_partition, batch_max_events, batch_max_wait, batch_max_bytes) VALUES ('ep_3OHDs4Y7XAwRD1pIUGTrAcxnoLe', 3, false, NULL, 0, 0, 0);
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDrC0q5kTluIowpQPH55SZjwV', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDrC1ErqtK63etxbsEXadtNDP', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDrJpuDGjDENHu0apOi10vv54', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDrJpyVrbFKOkIJSFNvmF0MEz', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDrJq0viDACr7yoB4IhfgukBW', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDrJq9dy9TIz3pKqHRYnd1tbF', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDrJqE9OgIhddYPvkL2S7rjtZ', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDrJqIVNJYZbNBS1xSCrQcM7n', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDrJqLDT9YqcR0jLjWALYLp3B', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDrJqO2aVaJvwcFWEGVzZhrY6', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDrJq67Ngijtf0yFzMl9a3WPh', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDrZSQlZuau6zFoHdjmkhmvgF', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDrozi8KYOxURC275FOufIhOQ', 'v1', '{"text": data.number}');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDrozkoWjpQW8dnb7neiv8NaJ', 'v2', 'data.missing');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDrozmNTCTz7fgqHINks9DnCc', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDroznz9KcOhaXKv8GZC3ZHj1', 'v1', '{"text": data.number}');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDrwjKVTKbQ93w4RTBUAs6hsd', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDrwjNFjDd2C9usg979J2rMp8', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDrwmWKbkY16RbCpqBTVR1C0N', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDrwpM5by9NEerECQrkNf8mlB', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDs4Xzr1GLdDyatktrlMqErb0', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDs4Y4DStx6oufvf7qbb1jKiK', 'v2', '');
INSERT INTO public.endpoint_shapes (endpoint_id, payload_version, transform) VALUES ('ep_3OHDs4Y7XAwRD1pIUGTrAcxnoLe', 'v2', '');
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDrC0q5kTluIowpQPH55SZjwV', 'globex', '', '', '', 'terms.*', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\x8aa754069ebd53ec68bc4fccc0472d6d563b6e369a4a5e3fda5644b18e292d7de954f56bc883ac2bbc1c33be433ff4f0c8d1b1345ff8c68c88631585ac7e6379ab6f938c1c99ba7c59cbcef3eb6602f825d7f6c2c718cfc8e3a710cc99bbab621b236e7a62db7cde4511b290730bef34f0a262d55a1c307c3ed867783f8051d9e5794b047079a66e3af90adfd4011876bae34470e791a3', 0, '', 0, 1798791795413, 0, 2);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDrC1ErqtK63etxbsEXadtNDP', 'initech', '', '', '', 'terms.*', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\x26fa8c24bcad2ec6cf97d2646f331ce88a773bbe20ab0679d3d2f0873a1533dfda50fb467be92a2d52737b7addc7d33ec90825070811f8cfb85dd9a92b0db8bd1ddec220aca2b5586b58eac21a0f725c3874abcd702cee56f539a2a6d19b941e89542cda91a6a1a595b919c3c5c0c12e90f55a54f9609728ffd8e4b17bf5c26828665cd6cd0343472b205e4964c55156907713e6a66f7b', 0, '', 0, 1798791795436, 0, 3);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDrJpuDGjDENHu0apOi10vv54', 'acme', '1042', 'Größe ✓', 'hooks@acme.example', '', '', 'keyed', 3, 50, 0, 'e68558bcdda0', '\xfe940e48f5a758f0092bb9457ecc922141927307fbb6a0ee852270053542f1a3e8b3cbd369665dec424b7e56f04f01bc197d8a165ca120134591a39a21160b31138a953eaab9d34fa55729cc37209c219f6d8284fd261c3a85d68bc011b41958eaf091f47ba819e26de175a2654b28a4a697e629103ca9cc5d0ef447d04cd795fd894b6bf5d43d3e01a2d30a28ca68acae8333282201b84ead88663d02fb00a45b8c45db68fa856d50ec', 0, '', 0, 1798791796657, 0, 4);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDrJpyVrbFKOkIJSFNvmF0MEz', 'acme', '', '', '', 'order.paid', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\x7b6499fd24406d031973e170841119e325158ffbadfa9dbfb6e9cedd02466046023d06b70277e138b5b356f78b106b995016c509fd58b9568a9c1d31fcf8989281da6f604d9418f667defc55dbcde70b18699aa88f20c163f59104f942dc506b45688bb5dfd1c3e8b9a1f2f80eac4d4a8510389e46cf3e5ef5432afbb6c432f9d946d589269f9d0637a04f1a9eaf64afc5b49ff48b272f', 0, '', 0, 1798791796664, 0, 5);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDrJq0viDACr7yoB4IhfgukBW', 'acme', '', '', '', 'order.paid', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\x35ac86d8bf84aae3b86d644059b9e95ba22e50e2b9d4689816f8bbb6af4a37c4fb42beb645893e55006b7f2f12654fcf975121f953a6d12c5288d749f95ef0780bd78fdab6d61b80c79c1c5304253fcdf949eb9b827c5e4a1deff8494544bdf8cf003e31ff145351eb18df1c4f3650bd878c5cb2c46d00ef1e03e481e5b15be4a9e5b1abc6c931270649124c9fc67c817585a42474b2fa', 0, 'manual', 1798791796672, 1798791796672, 0, 7);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDrJq9dy9TIz3pKqHRYnd1tbF', 'acme', '', '', '', '', '', 'localoy', 0, 0, 1798791796691, 'e68558bcdda0', '\x6588cd5c51f8038777c4a2fc170fe750adee72b993536e36c517a0908032a59d48bee8315cc0499f1947cc94e3bb1fd1def70923f2e3f7eebe684939e13fa9bad2691828af986ff1d51316f6649da1dc91c476ef739323ac8b6965040fbfaabeff4c63949bfe333fafd6ead039f744e8dc734149c2a24048ce77cda855c2c984a81f7501eada9d145f1b03d72e863321c60c8284818997da47b64d32cdfa91c9eb49ba17d602a60487203ee45fe02d30a19c17d459728bf803e7', 0, '', 0, 1798791796691, 0, 10);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDrJqE9OgIhddYPvkL2S7rjtZ', 'acme', '', '', '', '', '', 'nexor', 0, 0, 1798791796701, 'e68558bcdda0', '\xcc27ededdafcf1ad3e96297cd0945f2fac8ae448de4bede88e8d119c6101de58934283418fb46f0d5b597d4a4e5e066551f713b6abb5ac225e739c07a6098b1c56349724554f00d19ccbafcd3fb87d37efe0908403f36f4b3ccd1719d109bfa262773214503692fe0339957c39354beec617444afe90bb5976cafbd4d1e8284440ebf8e1db97a585cc68d27ccd0116d79863f6a54e343d1c4a2adc3a6184cfafa39d63b4fdcc73357ee5f80e4ca78574614f7174732e05d98d17', 0, '', 0, 1798791796701, 0, 12);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDrJqIVNJYZbNBS1xSCrQcM7n', 'acme', '', '', '', '', '', 'standard', 0, 0, 1798791796709, 'e68558bcdda0', '\x06ba5535fadd41679b69a9aea63dfc02a5b79a28845a94450d209abb36116116d6099d60717437493ba209232240124dfc48cdfab3e375d27e943c45c48be1175a781b93c05498a5531aef5d44bb2153f0fcda892d736792c96b0c4b575512be300a228ac9a49cb4adc797699a33b423d83a849b0cf0dbe1464101488b57ef9d29c3f1e8ee6210d6f5073db470f36dccaf75a270945a9ab17db60f5179691eaf5a989b1d2ff0313028b3d66ed872273b0c654870f47afec99af3', 0, '', 0, 1798791796709, 0, 14);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDrJqLDT9YqcR0jLjWALYLp3B', 'acme', '', '', '', '', '', 'legacy', 0, 0, 1798791796715, 'e68558bcdda0', '\x2f5dc7f466490e2c3a9d5aa10138ca4a5ebe49aff121717282d6455dda60b972be3cf2187684221907c7a54f322a6ac3c198bebfd8c56f81093e66946f815beb8b90e918ce583d28778c6a61f9931f3eb5584834eb62589518679e46cf8fc87002589bdf6a79568eed6b069dff137e2c099c93d83444140b8e26c8af1a4f5a38f15ec30053699fd8178f0ace7d4b20db13573dd2d5de09945c9887d2f95c0118cd086a0c1b8050d915b35867fb680a7020ecc9c753ebf6882f85', 0, '', 0, 1798791796715, 0, 16);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDrJqO2aVaJvwcFWEGVzZhrY6', 'acme', '', '', '', 'order.paid', '', 'legacy', 0, 0, 1798791797070, 'e68558bcdda0', '\xefddcf5506a676bf4555ddccb14ec7c6fcb91a10a72e6996ec8e7b8b495a8f062e9d55561c181a753b4d5393b8e02f0026df79f0ee2e60cb89135315ecba6f65bec1ac95cf82b75d42c70ec052b19d49b33bee8f6a79895e774772760a06acb52ed5b6712e2d5bc401254cdf38f61ee5296c756179ded38578df19cf8a0b77976c6bbc04ca9cdddd7a08f759c9457c76dc61a84e29e523', 0, '', 0, 1798791797070, 0, 18);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDrJq67Ngijtf0yFzMl9a3WPh', 'acme', '', '', '', 'order.paid', 'data.missing > 1', 'localoy', 0, 0, 0, 'e68558bcdda0', '\xa4fb317ff1c46a82aa21e70ddbfb658d949a4152d05c67069d6269f2c2ad88682a214f3ff048e1a03ccda86f2309a340257de4b8179c09cc81f1570be1f4bd4c3e44b51b5c542afb680bad5247daf264df9851251f4bc27367e3b47fb125db30537cfcf71d163b0c854aaa5608b00aa9c7877bc3ce7f4779063783f09e7657343ea8ee75e3b107d1227618c9f621483a843e1d75b0667b2253f56266596aabbe0e7c4cc5317f34c975f7a26f302b7b359d3d3debefaf5172cf8f4bb6015428b7f2902a80404290a3e7cdd65e638957918b554a9b01bbe84b63374f868b5a675320fcc765ab4cd907f8096245b8cb74ca06055d1ff64541c917544ac56666067f13c6afe82dfbe83c0513047d2cfbc6395d0a24355c9e349118453466487915790fc545dba2a49878727bf2943ee6688553dd9b4cb7f2de710fa8fb0d5e', 0, '', 0, 1798791798541, 0, 19);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDrZSQlZuau6zFoHdjmkhmvgF', 'shop', '', '', '', '', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\x36f8994c5750bd85f7295015593733cd9b9a72d9bdefbf7e41dbb23b5b76c0e409f9ffe20496e6f5f4d478c6bd7392627e1682b3584a2766e534cf6dff626d8cebe7d74f1fe49f805144f6c28dc848cf8f4d605b28b51ec38b8679dd93eab7cad3084d4543214043959698c619cbcd85b2e12d9cde0d84db1aebc51a2961f685a1c6db50ba82628ab0f982f3126ff0aba3d8ef0de02a4c', 0, '', 0, 1798791798978, 0, 21);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDrozi8KYOxURC275FOufIhOQ', 'billing', '', '', '', '', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\x39ab8b4977a164c08f1de2dd596255d47256d8126f13ae09faf7384c96b1d362910a3db0b9605e5c0a0078adfebaa10834c03d2c778a26fdc6b1046ed708188514dc98839ff8d5d800c9bba23990ccd47cbb1dcc5ee3008a7f75a1cf324f03268c48bf9d0235e25833202959a7bee10d99bed4b6e659f1a6bfa70258894894e3deb184ad8c203452dd882be4c4c4f07a844c0f37c9b8f2', 0, '', 0, 1798791800595, 0, 22);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDrozkoWjpQW8dnb7neiv8NaJ', 'billing', '', '', '', '', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\x8d23ed790959da68240d8d9fdcc20f7fe6a6a1124d5b87d9958bc4d479053a07f71601954058722b1fbb356be7905982b035108c4ef722404c74fbd58f53427aa54ee9e435a3d6eb3dd2470af36899dcf330f0177b6765b46d475f0d6962d391347f2b2908d8965dc5116e0e986d76db7b61cb86544821353b1b77348469a3e0df73c0cf7ff1d1fecf1f28adefc28e9df99fb3080a26a1', 0, '', 0, 1798791800599, 0, 23);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDrozmNTCTz7fgqHINks9DnCc', 'billing', '', '', '', '', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\x13058c8ac70a661bd6a5286ae7e935f3a9e4cc5b01d72c366f2c48032e44a7427ea1f2cd58d0173c8372b9eaadbca4126df0e6eefae1928166c3737eb76acb1e02cc29cbb8f43129349817dfb331929d8fa21cb77f148e1b5d817109f4b04a45d57c386c5104517c3a2c4b19d8786da151c7eb7ec7ea84c4350c17322b6ae87af328f241427286926f08c741f89618b8b92585b14e415c', 0, '', 0, 1798791800601, 0, 24);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDroznz9KcOhaXKv8GZC3ZHj1', 'billing', '', '', '', '', '', 'localoy', 0, 0, 1798791800606, 'e68558bcdda0', '\x00fa34284fc624c9419b8969ed5f440c134c26be069c92faa49e51d5600d1839586df1a2057f0c918eeebfaf734378e3dcf4e12d3b21f2d3a4ceeaf648244bffe63475522052af851116423069e097423a5017545a6d10f4d3b5e32bb06b2b3643dc35482fbd1db95903feeb715f6fd5bf56f52126b78a5f49dbbead3e5e9dca7a0d09f47f795310c98ac3bba1d0003db1ac58e0f60b92', 0, '', 0, 1798791800606, 0, 26);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDrwjKVTKbQ93w4RTBUAs6hsd', 'bank', '', '', '', '', '', 'standard', 0, 0, 1798791801126, 'e68558bcdda0', '\x1d5f41e1b66cb448373ff8a35fec28175ff3d47c3da02ac0711b06f05c4f89b49bd0b540c62b8997705ce1f45eb2bc8f9b6f3bc4b3e6319f12081750f08c4e8d10fbd5d8fd60d3188b9d7d1da54d76a9c3457e64d150d57d08613264781202775cee3c7a0b65567e373b11f069249a491af73042badce74ba5367161fe589e07f58bb64e523a79a209c2c370c53c7d6e001ce00a588944', 0, '', 0, 1798791801126, 0, 28);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDrwjNFjDd2C9usg979J2rMp8', 'bank', '', '', '', '', '', 'standard', 0, 0, 1798791801132, 'e68558bcdda0', '\x807be679151a53a32c42aa541e95bcf3b209a8476b300dd247191baeb2b42b08cae4252e3407dba29f943914611d576cfba79561ada09cd9143530cd5717959633d009b225b8c10e73047f12baddc84c4db57b2bf9bcd79ef187564a722de2439f8c7b2e946220ddc57911599ac7ed8babb4aff3fd6ab962e0edaf6f7d6f62d30131f3165ddb08fdb87f1a15132bda76db405768ad48f7', 0, '', 0, 1798791801132, 0, 30);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDrwmWKbkY16RbCpqBTVR1C0N', 'stuck', '', '', '', '', '', 'localoy', 0, 0, 1798791801559, 'e68558bcdda0', '\x0f80faabdafdf7607d26b3374e22e68dd721b32ddd03b255c82cabea59ae8462a76db80585248857479d2a367409d9782641eea38d29d31dc0560401e1e6cb31b5b9fb59716fe3aed3e5a711a58bfe9e328236a12304b50671417f64361c6d7ee6b53e8855945c84fc3d6d29458b91690094d0c01793ca1a9464c6e2fe6ea78ac0a0fedd3863356cba8948f389ccb623b6b0793be65430', 0, '', 0, 1798791801559, 0, 32);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDrwpM5by9NEerECQrkNf8mlB', 'puller', '', '', '', '', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\xc2dff16a04b7d461404a0ad293bfffca1e3cb8878b6c88660291bb37645ad640ca1bf0f93e12af0ccd46bef7bbfba3c63b4f2b34ffbd35a23c22a67e56235ff94194a9ee33d73342e4525b442ffebbd08828820ce45a7d3cab85c8f57f9875d9b649b995c4e86723ade05847c817d928f90a8449a68e2aa6d01c77652bd1cd2a1430232f66d6197a7958f64124d0f0282e9df6c8e1b0c00d48917f47f181df7ef5849fdc125d', 0, '', 0, 1798791801942, 0, 33);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDs4Xzr1GLdDyatktrlMqErb0', 'secured', '', '', '', '', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\x13aa707355fa8b613af1c2a9849bfcb08f67823aefa4ad01fe8a3f692fa6f05580c1e41043b56f66edf38a761f1454203750f72109081420d2a685024fc28430f615c20f32d57865e1f4d89d12ac896b111787b3844abddd94c55a9ea951e50a536dc51e84c8435e43adbd8cc66dd9be1c484f249afe46997710d871c5d30899341be0608112d77d594e199df529d60de3ad3d7e0f6eb1101e00c2d308287d1d186ad6f292e17159cc95cadb27dff6f0a7bdc575f3619356bac1ec667fb190f5e467d49b5dd494e2a07ecd1a86dc4cc1ecd55eb1e01d3eaba0691dbdb55f2804a083ccba9052597090e90212ad690915b435a2f0faa4adc6fa0ab6ab8730fcae74e5873e1e8d6bf6b84ac50cd128dab67298e9d2b16bc17cc4239c1efb5a25e5f5f0d37847f0a6d50283c5a6b35c2b69c3aa468b357f6225f6345451c34054fe8877102645b9d9aa944475bd369af1bc91e1b7afd0a82a96b6368a445e8a001089ee7f2af99814980da3854a342337d29ecc073bc689eac15a9e76dcdf1d612d29cc2cbea682a5c03ebd3771d771aa8ea22eb97c2e155093ee258033c5b466e93db0ab99e98813d82e633b931cd0b5097965d0c81151bee7d0b10539eac39a79d6b2a310cbdcd058dd49cb1dc315df439cad9f7c5b70300d13ebd923fa95f2f60412821fb761277c030819c0e9dcf375422f0dd04ace30fbeb9274a40e4aa11d7d02a5c3ee67a8064158465158ee7c427e62c675ce9889175a1c5d9f5231a1cf15b19a3083a8c59b7aad07e40dc1749f4e474a794bfa1ef742272a3e87339254b3159bc27a201a445e1c098766956f1b7a146307e8c2ea80ac60efa907f3bee6070d5eac6351b5dfea6d25eac5d961e54e02b7fbb63e7a7b0e698667b6fc8e6f08c37504f749e492e33591e6130228e13299e2ae8956ad867ba48d6a10f129de8938081a95af175d604e7cb53221f0fef7f7732356337d710e8d2d4009e806d91a52205af59fe07ecae197caaff763a39c577587f942198f0f770f04830387ea33ab874aa77d7f61aaeac2479cb5a8bff05f75a25dd9d430a44ac61d482652af85f814d83b73a118a64675a4351a380b3bc0c54af38799e65be66d4025e070d59622eab08b1bc8a9c105086ae8bc136b47d4f7c9310eff76a9cd61c6060dfdeaa410bb5818c9a998e0b54a76b3ba24a95390fb115652162b721015684fc90f7dfa3cca3be403de77fa071d73b73d3cc010524b219f0debbec1228259d436c0e794b24bd342efd55af571af3c6644c34d3682e20c009eeb2f01be7f3b22eb5d6c270b21569e3f730eb0e42aa5e0945d9039108eb8a6c8137c7d4a577675f2f86c9bb414995d6d2791b76591112166aaed4ca66e77bbd74598e0e68d5eef73234fb38cf0599048483df1a49d7d9cf458ac82f96257f3967a443f43a4ec273f522bd4c0c493733788fdba6bd5268d9d410c73af10c50d4fb23e871acf269f15a426d8c78e7a17b0f6a244278298ae2c022af6cda0b11ead47a6e8e47223684e3bc5e384b8eec26cb8dad2edf2ab1628f97cfd8de514fe57e62f2979d1a00774bc87dca5c84baf729ae34f3af7067e43f06b8c121ef06b592b966c8ec9d37e060b7a18a5a159fb674e3b6d772b178f68c94e392e4fed92824dc4b3461208aa673642f35b348c2e9158711608e9f5ba70d058f55a6f8de26facf20e1e1464ea16afc9a712076c227c687dd24e8fde9a2a735ada211128549b7cd03ad50e1f331b53cc6459908bab955585fc3b21213d063a04738258dbf9dae8f1be9698ead8492a84d680c667551862b942ac09fcc133c5f76901109e746cc2e562836a24721dd0b1a3ce3989afa73557c580e632a5871f3658a2917cbcac14cfe447417f440ed81323414b7b45d4ec6577a25b049849b63879746ca75b09a64c252e50293308b44f44d7cef010a169b1c9c79a61fa84d7e94b0e3d54ce0fb68c8efda74b47c7a7d9cd0f441ebf9f67b99824477728318bfb0eb57e97b9508da2267908f5a76676c53870d9ee461ccf518e4864d5914047424dc3ff85a89b0f84524ff2d421da8296e405ba99dea33e0bac8554b01630cd0ac43089839615fcbf024864b9db8fc3ca4023d370290ac308d9cefa6763f2c987c74aaff1a2829fdde04d58cbf5047c8131cbd33f44ec284be79eae8df504ba83b6dca4b3bfa065c516a40c53770d92b91cbcce5533868db8294a34fa413431c2945d769c4ad54fc11e6add3f6d6c6a90e34cdb3f595612f5d11d745ddc2cb11730944fdca9224b547c372b7d8f910de8d6e79e3a4db4c859671be18b1de4abcd', 0, '', 0, 1798791802343, 0, 34);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDs4Y4DStx6oufvf7qbb1jKiK', 'secured', '', '', '', '', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\x189a2443b068d792c97726a302639c33c558ad4fe261a9a1b6e8db18a6fb322099042f058d9bb5a0716833902f9eecee185520e6df10000510b18c9d1837d82ff3d14442a6b1af44864fd3ae594008a9df3e7b35f1c2e00f183eadd8157ad55b05a24e8566ce70ecc2f228cf963b3d171dee0b0431f35b7984a6f5091659d022987995972ada56e0df9b9113e919ab6f36c8fe9f1ba4b0f504adea3b438919ba9b048be1279cee5f7672d49ed7e061f387d196da96d41ff2c6be0c925e0f0357e7bd0cead10e61d11bbbfd57277df4c202b4b754be9a0df84a80b901b8a0dd6db0b2fba39d94d348f61dd35154e2b41326a7b5e128a166f0a1e640a23103252743ee762c18', 0, '', 0, 1798791802350, 0, 35);
INSERT INTO public.endpoints (id, tenant, external_id, description, contact_email, event_types, filter, profile, max_concurrency, rate_limit, paused_at, key_id, destination, epoch, disabled_reason, disabled_at, updated_at, deleted_at, revision) VALUES ('ep_3OHDs4Y7XAwRD1pIUGTrAcxnoLe', 'secured', '', '', '', '', '', 'localoy', 0, 0, 0, 'e68558bcdda0', '\x49136775a365d79b7e43a3cff0842958edb5e870a643f683a792fb930039420828055257a0c9d13dcd6f24cc1c347cc1075790af70ee502c54926c1827f3f907b5b5522350e9ef0ff8a73a2b4d210b3f69367b702eb4068dafdec4c79414ede5e5d261ff2a0d93b55f2eddb8261797e3c1e7dab8e7ef79b1b1a1d93c1e8944bac5facdc3e4e04dccb9917b738a6ac1d7c8e0ff3d947925f696eab7ed8a82d93a482afde96393ee81b8287bc9327a6d8e38cdff73253ee620dd351b559b2c37db7a45ddb9c282f81636c54066dc9c299f4e6018ba8085c580cf901942ac55aff0a16729517a206eefc1d5', 0, '', 0, 1798791802357, 0, 36);
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrC1P35cHyvVNXQtQnDNA2kw', 'globex', 'list', 'terms.changed', '@0', '\x31', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrC1P35cI9K3gelsTA9Opmp4', 'initech', 'list', 'terms.changed', '@0', '\x31', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrC1RKlBIm180lmD5HqOlbVb', 'initech', 'broadcast', 'terms.changed', '@0', '\x32', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrC1RKlBIqmC7tVHeATabBTu', 'globex', 'broadcast', 'terms.changed', '@0', '\x32', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrC1UzQsuWBz6C1dnipdVRkI', 'globex', 'unsubscribed', 'stock.low', '@0', '\x33', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrC53GSVW8qJX0YiVBnHcvE8', 'Initech', 'misspelled', 'terms.changed', '@0', '\x34', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrJn0b9izik5N4nnjAiaDOZC', 'initech', 'misspelled', 'terms.changed', '@-52s2ps', '\x34', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrJqQBpnn61O8AtC7v33Fy2n', 'acme', 'http', 'order.created', '@0', '\x6e756c6c', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrJqi0rbZlGb4OUXBqIEuOdb', 'acme', 'json', 'order.paid', '@0', '\x7b22746f74616c223a2031392e39302c2022626967223a2031323334353637383930313233343536373839302c202274657874223a20223cc3bc5c75303030303e227d', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrJqkkrsmfFiHHHeh2Fjy49u', 'acme', 'cloud-566878c0c7d682ed', 'order.shipped', '@0', '\x5b312c2020325d', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrJqpmXiyyelja5vv4flcI71', 'acme', 'source', 'order.packed', '@-7870rououyo', '\x7b226e223a3165337d', '\x5b22736f75726365225d', 'v2', '\x7b22582d537461747573223a227061636b6564227d', 'source');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrJqpmXiyzymJLfBVnrs817c', 'carrier', 'source', 'pickup.requested', '@0', '\x7b22726566223a2022736f75726365222c2022737461747573223a20227061636b6564222c20226174223a20313737323336363430302c20226f72646572223a207b226e223a3165332c22636f7374223a377d7d', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrZP4BI5iBxxI8RGwOMpoWYC', 'acme', 'evt_3OHDrZP462zI5GEASYQIpxSYgIk', 'hookferry.test', '@0', '\x7b2274657374223a747275652c226d657373616765223a225468697320697320612074657374206576656e742e227d', NULL, 'v2', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrZST57gcsqLYr2yALKoDXzY', 'shop', 'long', 'order.created', '@0', '\x28b52ffd4000be018d0000482250617263656c2022015408032db214', '\x5b22412d31303432222c224772c3b6c39f65225d', 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrZSUS7pEUZYLIOYjUczTT4Y', 'shop', 'removed', 'order.created', 'removed @0', '\x', '\x5b22412d31303433225d', 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrZSVp7xqAjFTgB2tAInkgp3', 'shop', 'expired', 'password.reset', 'removed @0', '\x', NULL, 'v1', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrozqEbaOsBsnAXyPGNdt0ld', 'billing', 'v2', 'invoice.sent', '@0', '\x7b226964223a20313034322e35307d', NULL, 'v2', NULL, '');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrwjTlTLZKAItrd08lA579BL', 'bank', 'first', 'account.changed', '@0', '\x22666972737422', NULL, 'v1', NULL, 'account-7');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrwjV8TUB6lZons1WWMCUc83', 'bank', 'second', 'account.changed', '@0', '\x227365636f6e6422', NULL, 'v1', NULL, 'account-7');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrwjYn9BmnesqHlWLJwzKLpM', 'bank', 'third', 'account.changed', '@0', '\x22746869726422', NULL, 'v1', NULL, 'account-7');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrwjacU2b8LAFvxaxTQv1g2E', 'bank', 'fourth', 'account.changed', '@0', '\x22666f7572746822', NULL, 'v1', NULL, 'account-7');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrwmYn7LN46WQXhbDUHzeyCS', 'stuck', 'given-up', 'account.changed', '@0', '\x22676976656e2d757022', NULL, 'v1', NULL, 'account-7');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrwpNp4O8MDXZhQDJyO9xDck', 'puller', 'leased', 'account.changed', '@0', '\x226c656173656422', NULL, 'v1', NULL, 'account-7');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDrwpPC4WkHsY58JoUEX0k8e2', 'puller', 'behind-the-lease', 'account.changed', '@0', '\x22626568696e642d7468652d6c6561736522', NULL, 'v1', NULL, 'account-7');
INSERT INTO public.events_20270101 (ref, tenant, event_id, event_type, occurred_at, data, search_keys, payload_version, forwarded_headers, ordering_key) VALUES ('3OHDs4afilq6YxMIT34YnpZv3Ft', 'nobody', 'corrected', 'terms.changed', '@-56y3y8', '\x35', NULL, 'v1', NULL, '');
INSERT INTO public.events_keys_20270101 (folded_key, tenant, ref) VALUES ('source', 'acme', '3OHDrJqpmXiyyelja5vv4flcI71');
INSERT INTO public.events_keys_20270101 (folded_key, tenant, ref) VALUES ('a-1042', 'shop', '3OHDrZST57gcsqLYr2yALKoDXzY');
INSERT INTO public.events_keys_20270101 (folded_key, tenant, ref) VALUES ('größe', 'shop', '3OHDrZST57gcsqLYr2yALKoDXzY');
INSERT INTO public.events_keys_20270101 (folded_key, tenant, ref) VALUES ('a-1043', 'shop', '3OHDrZSUS7pEUZYLIOYjUczTT4Y');
INSERT INTO public.events_sweeps (event_type, due, swept) VALUES ('', '', '');
INSERT INTO public.events_sweeps (event_type, due, swept) VALUES ('password.reset', '3OHDt4vDponjiD4TP10aGTwbfhQ', '3OHDt4vDponjiD4TP10aGTwbfhQ');
INSERT INTO public.events_unused (day_start, bytes, copied) VALUES (1798761600000, 9, '');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (1, 0, true, '2027-01-01 08:23:14.892133');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (2, 1, true, '2027-01-01 08:23:14.898761');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (3, 2, true, '2027-01-01 08:23:14.968699');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (4, 3, true, '2027-01-01 08:23:14.976929');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (5, 4, true, '2027-01-01 08:23:14.979917');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (6, 5, true, '2027-01-01 08:23:14.981281');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (7, 6, true, '2027-01-01 08:23:14.982841');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (8, 7, true, '2027-01-01 08:23:14.986786');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (9, 8, true, '2027-01-01 08:23:15.00739');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (10, 9, true, '2027-01-01 08:23:15.018535');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (11, 10, true, '2027-01-01 08:23:15.021393');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (12, 11, true, '2027-01-01 08:23:15.026032');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (13, 12, true, '2027-01-01 08:23:15.031155');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (14, 13, true, '2027-01-01 08:23:15.036943');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (15, 14, true, '2027-01-01 08:23:15.037757');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (16, 15, true, '2027-01-01 08:23:15.056522');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (17, 16, true, '2027-01-01 08:23:15.059676');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (18, 17, true, '2027-01-01 08:23:15.065376');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (19, 18, true, '2027-01-01 08:23:15.072183');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (20, 19, true, '2027-01-01 08:23:15.074341');
INSERT INTO public.goose_db_version (id, version_id, is_applied, tstamp) VALUES (21, 20, true, '2027-01-01 08:23:15.079561');
INSERT INTO public.key_queues (endpoint_id, source_partition, size, ended, next_position, revision) VALUES ('ep_3OHDrwjKVTKbQ93w4RTBUAs6hsd', 1, 4, 0, 4, 5535221156741138955);
INSERT INTO public.key_queues (endpoint_id, source_partition, size, ended, next_position, revision) VALUES ('ep_3OHDrwjNFjDd2C9usg979J2rMp8', 1, 4, 0, 4, 5745875525447538382);
INSERT INTO public.key_queues (endpoint_id, source_partition, size, ended, next_position, revision) VALUES ('ep_3OHDrwmWKbkY16RbCpqBTVR1C0N', 1, 0, 1, 1, 948904448560072652);
INSERT INTO public.key_queues (endpoint_id, source_partition, size, ended, next_position, revision) VALUES ('ep_3OHDrwpM5by9NEerECQrkNf8mlB', -1, 2, 0, 2, 1035050902940366575);
INSERT INTO public.log_format (packed_from) VALUES (0);
INSERT INTO public.log_location (id, stage, has_tables, reports, last_reporter, copied_ref, copied_events, expired_before) VALUES (1, 'postgres', 0, 0, '', '', 0, 0);
INSERT INTO public.payload_removals (tenant, event_id, id_prefix, first_kept_ref, removed_at, sweep_at, swept_at) VALUES ('shop', 'removed', 'removed-e1f7', '3OHDrhBhTcEiRhLbJjotXZCoIoC', 1798791799462, 1798791859462, 1798791801223);
INSERT INTO public.payload_versions (id, names) VALUES (1, 'v1 v2');
INSERT INTO public.queued_deliveries (delivery_id, endpoint_id, key_id, "position", since, due_at, attempt, extra_attempts, handed_out, record) VALUES ('dlv_3OHDrwjTlTLZbRs9CoAkQUsIzEe', 'ep_3OHDrwjKVTKbQ93w4RTBUAs6hsd', 'Q3hk33g9OetzcbaaM6n4qQ', 0, 1798791801171, 1798791801171, 1, 0, NULL, '\x0a1f646c765f334f484472776a546c544c5a62527339436f416b515573497a4565121e65705f334f484472776a4b56544b625139337734525442554173366873641a1b334f484472776a546c544c5a4b414974726430386c41353739424c22430a0462616e6b120f6163636f756e742e6368616e6765641a056669727374220b08f9c4ddd906108088d5442a07226669727374224202763152096163636f756e742d372801581e6001');
INSERT INTO public.queued_deliveries (delivery_id, endpoint_id, key_id, "position", since, due_at, attempt, extra_attempts, handed_out, record) VALUES ('dlv_3OHDrwjV8TUB8MGT0U2pKxlseD0', 'ep_3OHDrwjKVTKbQ93w4RTBUAs6hsd', 'Q3hk33g9OetzcbaaM6n4qQ', 1, 1798791801173, 1798791801173, 1, 0, NULL, '\x0a1f646c765f334f484472776a5638545542384d4754305532704b786c73654430121e65705f334f484472776a4b56544b625139337734525442554173366873641a1b334f484472776a5638545542366c5a6f6e733157574d435563383322450a0462616e6b120f6163636f756e742e6368616e6765641a067365636f6e64220b08f9c4ddd90610c0958c462a08227365636f6e64224202763152096163636f756e742d372801581e6001');
INSERT INTO public.queued_deliveries (delivery_id, endpoint_id, key_id, "position", since, due_at, attempt, extra_attempts, handed_out, record) VALUES ('dlv_3OHDrwjYn9BmloNvAhiBBizNxJG', 'ep_3OHDrwjKVTKbQ93w4RTBUAs6hsd', 'Q3hk33g9OetzcbaaM6n4qQ', 2, 1798791801173, 1798791801173, 1, 0, NULL, '\x0a1f646c765f334f484472776a596e39426d6c6f4e764168694242697a4e784a47121e65705f334f484472776a4b56544b625139337734525442554173366873641a1b334f484472776a596e39426d6e657371486c574c4a777a4b4c704d22430a0462616e6b120f6163636f756e742e6368616e6765641a057468697264220b08f9c4ddd90610c0b9f4492a07227468697264224202763152096163636f756e742d372801581e6001');
INSERT INTO public.queued_deliveries (delivery_id, endpoint_id, key_id, "position", since, due_at, attempt, extra_attempts, handed_out, record) VALUES ('dlv_3OHDrwjacU2aui5v4JuXwhOIm8Y', 'ep_3OHDrwjKVTKbQ93w4RTBUAs6hsd', 'Q3hk33g9OetzcbaaM6n4qQ', 3, 1798791801173, 1798791801173, 1, 0, NULL, '\x0a1f646c765f334f484472776a616355326175693576344a755877684f496d3859121e65705f334f484472776a4b56544b625139337734525442554173366873641a1b334f484472776a6163553262384c4146767861785451763167324522450a0462616e6b120f6163636f756e742e6368616e6765641a06666f75727468220b08f9c4ddd90610c0cbe84b2a0822666f75727468224202763152096163636f756e742d372801581e6001');
INSERT INTO public.queued_deliveries (delivery_id, endpoint_id, key_id, "position", since, due_at, attempt, extra_attempts, handed_out, record) VALUES ('dlv_3OHDrwjTlTLZKgbENtcwxFpe3cb', 'ep_3OHDrwjNFjDd2C9usg979J2rMp8', 'dh2oJ3TeMn__6eAaA4pFyw', 0, 1798791801171, 1798791801171, 1, 0, NULL, '\x0a1f646c765f334f484472776a546c544c5a4b6762454e74637778467065336362121e65705f334f484472776a4e466a44643243397573673937394a32724d70381a1b334f484472776a546c544c5a4b414974726430386c41353739424c22430a0462616e6b120f6163636f756e742e6368616e6765641a056669727374220b08f9c4ddd906108088d5442a07226669727374224202763152096163636f756e742d372801581e6001');
INSERT INTO public.queued_deliveries (delivery_id, endpoint_id, key_id, "position", since, due_at, attempt, extra_attempts, handed_out, record) VALUES ('dlv_3OHDrwjV8TUB1hsZaEAGF9WL73M', 'ep_3OHDrwjNFjDd2C9usg979J2rMp8', 'dh2oJ3TeMn__6eAaA4pFyw', 1, 1798791801173, 1798791801173, 1, 0, NULL, '\x0a1f646c765f334f484472776a56385455423168735a614541474639574c37334d121e65705f334f484472776a4e466a44643243397573673937394a32724d70381a1b334f484472776a5638545542366c5a6f6e733157574d435563383322450a0462616e6b120f6163636f756e742e6368616e6765641a067365636f6e64220b08f9c4ddd90610c0958c462a08227365636f6e64224202763152096163636f756e742d372801581e6001');
INSERT INTO public.queued_deliveries (delivery_id, endpoint_id, key_id, "position", since, due_at, attempt, extra_attempts, handed_out, record) VALUES ('dlv_3OHDrwjYn9Bn3ODwpUGSVCv2hjn', 'ep_3OHDrwjNFjDd2C9usg979J2rMp8', 'dh2oJ3TeMn__6eAaA4pFyw', 2, 1798791801173, 1798791801173, 1, 0, NULL, '\x0a1f646c765f334f484472776a596e39426e334f44777055475356437632686a6e121e65705f334f484472776a4e466a44643243397573673937394a32724d70381a1b334f484472776a596e39426d6e657371486c574c4a777a4b4c704d22430a0462616e6b120f6163636f756e742e6368616e6765641a057468697264220b08f9c4ddd90610c0b9f4492a07227468697264224202763152096163636f756e742d372801581e6001');
INSERT INTO public.queued_deliveries (delivery_id, endpoint_id, key_id, "position", since, due_at, attempt, extra_attempts, handed_out, record) VALUES ('dlv_3OHDrwjacU2b5aI0xGthTDrGwic', 'ep_3OHDrwjNFjDd2C9usg979J2rMp8', 'dh2oJ3TeMn__6eAaA4pFyw', 3, 1798791801173, 1798791801173, 1, 0, NULL, '\x0a1f646c765f334f484472776a6163553262356149307847746854447247776963121e65705f334f484472776a4e466a44643243397573673937394a32724d70381a1b334f484472776a6163553262384c4146767861785451763167324522450a0462616e6b120f6163636f756e742e6368616e6765641a06666f75727468220b08f9c4ddd90610c0cbe84b2a0822666f75727468224202763152096163636f756e742d372801581e6001');
INSERT INTO public.queued_deliveries (delivery_id, endpoint_id, key_id, "position", since, due_at, attempt, extra_attempts, handed_out, record) VALUES ('dlv_3OHDrwpPC4WkDGKYVIJZRCHhd5i', 'ep_3OHDrwpM5by9NEerECQrkNf8mlB', '0gSHZl-D8DgmHhgCHeUbQw', 1, 1798791801960, 1798791801960, 1, 0, NULL, '\x0a1f646c765f334f4844727770504334576b44474b5956494a5a52434868643569121e65705f334f48447277704d356279394e456572454351726b4e66386d6c421a1b334f4844727770504334576b48735935384a6f554558306b386532225c0a0670756c6c6572120f6163636f756e742e6368616e6765641a10626568696e642d7468652d6c65617365220c08f9c4ddd9061080aa85c4032a1222626568696e642d7468652d6c65617365224202763152096163636f756e742d37280158216001');
INSERT INTO public.queued_deliveries (delivery_id, endpoint_id, key_id, "position", since, due_at, attempt, extra_attempts, handed_out, record) VALUES ('dlv_3OHDrwpNp4O8aOCNJQaSZsG6qa4', 'ep_3OHDrwpM5by9NEerECQrkNf8mlB', '0gSHZl-D8DgmHhgCHeUbQw', 0, 1798791801954, 1798835002322, 2, 0, '\x0a1b334f48447277704e70344f384d44585a6851444a794f397844636b12210a0670756c6c6572120f6163636f756e742e6368616e6765641a066c65617365641a91040a1f646c765f334f48447277704e70344f38614f434e4a5161535a734736716134121e65705f334f48447277704d356279394e456572454351726b4e66386d6c4218012801320c08f9c4ddd90610c09ccec20352bb030801120c08fac4ddd906108dcecc990132a80312200a0c436f6e74656e742d5479706512106170706c69636174696f6e2f6a736f6e121c0a12582d4c6f63616c6f792d4576656e742d496412066c656173656412270a14582d4c6f63616c6f792d4576656e742d54797065120f6163636f756e742e6368616e676564121d0a17582d4c6f63616c6f792d4576656e742d56657273696f6e1202763112380a15582d4c6f63616c6f792d44656c69766572792d4964121f646c765f334f48447277704e70344f38614f434e4a5161535a734736716134121f0a1a582d4c6f63616c6f792d44656c69766572792d417474656d707412013112670a13582d4c6f63616c6f792d5369676e61747572651250743d313739383739313830322c76313d663731353532313461323030343838396538326533303533653838643336333133666530643530303233343062313430636437633239633636633837316338331a577b226964223a226c6561736564222c2274797065223a226163636f756e742e6368616e676564222c226f636375727265644174223a22323032372d30312d30315430383a32333a32312e3934355a222c2264617461223a22017d', '\x0a1f646c765f334f48447277704e70344f38614f434e4a5161535a734736716134121e65705f334f48447277704d356279394e456572454351726b4e66386d6c421a1b334f48447277704e70344f384d44585a6851444a794f397844636b22480a0670756c6c6572120f6163636f756e742e6368616e6765641a066c6561736564220c08f9c4ddd90610c09ccec2032a08226c6561736564224202763152096163636f756e742d37280158216001');
INSERT INTO public.queued_keys (key_id, endpoint_id, size, due_at, "position", attempt, moved_at) VALUES ('Q3hk33g9OetzcbaaM6n4qQ', 'ep_3OHDrwjKVTKbQ93w4RTBUAs6hsd', 4, 1798791801171, 0, 1, 1798791801171);
INSERT INTO public.queued_keys (key_id, endpoint_id, size, due_at, "position", attempt, moved_at) VALUES ('dh2oJ3TeMn__6eAaA4pFyw', 'ep_3OHDrwjNFjDd2C9usg979J2rMp8', 4, 1798791801171, 0, 1, 1798791801171);
INSERT INTO public.queued_keys (key_id, endpoint_id, size, due_at, "position", attempt, moved_at) VALUES ('0gSHZl-D8DgmHhgCHeUbQw', 'ep_3OHDrwpM5by9NEerECQrkNf8mlB', 2, 1798835002322, 0, 2, 1798791802322);
INSERT INTO public.recoveries (id, tenant, endpoint_id, since_at, until_at, rate, dry_run, revival, status, reason, total, replayed, batch, finished_at, worker, leased_until) VALUES ('rec_3OHDrRYjxby7cEkM45rmFwx28OC', 'acme', 'ep_3OHDrJpyVrbFKOkIJSFNvmF0MEz', 1577836800000, 1798791797079, 100, 0, 0, 'completed', '', 1, 1, '', 1798791798483, 'VX63GHIKNP7TFCO3FPGQKRCOVZ', 1798791806329);
INSERT INTO public.repairs (id, request, status, note, total, done, skipped, bookmark, finished_at, worker, leased_until, actor_id, actor_name, dry_run_id) VALUES ('rep_3OHDrZPHEXinQB3IVBPFYvXDzfF', '{"kind":"cancel","since":"2020-01-01T00:00:00Z","until":"2027-01-01T08:23:18.55Z","event_type":"other.*"}', 'completed', '', 0, 0, 0, '', 1798791798863, '6XYWVONECED67S73AARJ4OB3CI', 1798791806836, 'root', '--api-key', '');
INSERT INTO public.repairs (id, request, status, note, total, done, skipped, bookmark, finished_at, worker, leased_until, actor_id, actor_name, dry_run_id) VALUES ('rep_3OHDsCJXC1jxNlMeoCpyIurVEeE', '{"kind":"republish","dry_run":true,"until":"2027-01-01T08:23:23.133Z","tenant":"nobody"}', 'completed', '', 0, 0, 0, '', 1798791803603, 'LTFC6PIQNXVQCGM4LU77GJ7F6Q', 1798791811599, 'root', '--api-key', '');
INSERT INTO public.repairs (id, request, status, note, total, done, skipped, bookmark, finished_at, worker, leased_until, actor_id, actor_name, dry_run_id) VALUES ('rep_3OHDsCN1M8aLvxRBVP3mFyBsyIS', '{"kind":"republish","until":"2027-01-01T08:23:23.133Z","tenant":"nobody"}', 'completed', '', 0, 0, 0, '', 1798791803860, 'HMIPZJUYOLP2PVOSIMTUQZNPX3', 1798791811851, 'root', '--api-key', 'rep_3OHDsCJXC1jxNlMeoCpyIurVEeE');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798791780000, '*7', 4, 0, 26, 12, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, '*7', 4, 0, 26, 12, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798791780000, '*12', 1, 0, 1, 1, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798791780000, 'ep_3OHDrC0q5kTluIowpQPH55SZjwV', 3, 0, 11, 5, 1798791795927, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, '*12', 1, 0, 1, 1, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, 'ep_3OHDrC0q5kTluIowpQPH55SZjwV', 3, 0, 11, 5, 1798791795927, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798791780000, '*10', 1, 0, 3, 3, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798791780000, 'ep_3OHDrC1ErqtK63etxbsEXadtNDP', 3, 0, 19, 12, 1798791796272, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, '*10', 1, 0, 3, 3, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, 'ep_3OHDrC1ErqtK63etxbsEXadtNDP', 3, 0, 19, 12, 1798791796272, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798791780000, '*0', 4, 2, 17, 8, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798791780000, 'ep_3OHDrJpuDGjDENHu0apOi10vv54', 4, 0, 5, 4, 1798791796845, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798791780000, 'ep_3OHDrJq67Ngijtf0yFzMl9a3WPh', 0, 0, 0, 0, 0, 0, 'dlv_3OHDrJqi0rbZWSQZBwmlc319OpH');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798791780000, 'ep_3OHDrJqO2aVaJvwcFWEGVzZhrY6', 0, 1, 8, 8, 0, 1798791796797, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, '*0', 4, 2, 17, 8, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, 'ep_3OHDrJpuDGjDENHu0apOi10vv54', 4, 0, 5, 4, 1798791796845, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, 'ep_3OHDrJq67Ngijtf0yFzMl9a3WPh', 0, 0, 0, 0, 0, 0, 'dlv_3OHDrJqi0rbZWSQZBwmlc319OpH');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, 'ep_3OHDrJqO2aVaJvwcFWEGVzZhrY6', 0, 1, 8, 8, 0, 1798791796797, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798791780000, '*4', 0, 1, 0, 0, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798791780000, 'ep_3OHDrJpyVrbFKOkIJSFNvmF0MEz', 0, 2, 4, 4, 0, 1798791797428, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, '*4', 0, 1, 0, 0, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, 'ep_3OHDrJpyVrbFKOkIJSFNvmF0MEz', 0, 2, 4, 4, 0, 1798791797428, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798791780000, '*1', 3, 0, 5, 3, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798791780000, 'ep_3OHDrZSQlZuau6zFoHdjmkhmvgF', 3, 0, 5, 3, 1798791798998, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, '*1', 3, 0, 5, 3, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, 'ep_3OHDrZSQlZuau6zFoHdjmkhmvgF', 3, 0, 5, 3, 1798791798998, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798791780000, 'ep_3OHDrozkoWjpQW8dnb7neiv8NaJ', 0, 0, 0, 0, 0, 0, 'dlv_3OHDrozqEbaOiZp99buawh41BaL');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, 'ep_3OHDrozkoWjpQW8dnb7neiv8NaJ', 0, 0, 0, 0, 0, 0, 'dlv_3OHDrozqEbaOiZp99buawh41BaL');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798791780000, '*5', 2, 0, 4, 2, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798791780000, 'ep_3OHDrozi8KYOxURC275FOufIhOQ', 1, 0, 2, 2, 1798791800659, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (60000, 1798791780000, 'ep_3OHDrozmNTCTz7fgqHINks9DnCc', 1, 0, 2, 2, 1798791800659, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, '*5', 2, 0, 4, 2, 0, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, 'ep_3OHDrozi8KYOxURC275FOufIhOQ', 1, 0, 2, 2, 1798791800659, 0, '');
INSERT INTO public.rollups (span_ms, start_at, endpoint_id, delivered, failed, duration_ms, max_duration_ms, delivered_at, failed_at, filter_error_id) VALUES (3600000, 1798790400000, 'ep_3OHDrozmNTCTz7fgqHINks9DnCc', 1, 0, 2, 2, 1798791800659, 0, '');
INSERT INTO public.shelves (endpoint_id, source_partition, size) VALUES ('ep_3OHDrJq9dy9TIz3pKqHRYnd1tbF', 0, 4);
INSERT INTO public.shelves (endpoint_id, source_partition, size) VALUES ('ep_3OHDrJqE9OgIhddYPvkL2S7rjtZ', 1, 4);
INSERT INTO public.shelves (endpoint_id, source_partition, size) VALUES ('ep_3OHDrJqIVNJYZbNBS1xSCrQcM7n', 1, 4);
INSERT INTO public.shelves (endpoint_id, source_partition, size) VALUES ('ep_3OHDrJqLDT9YqcR0jLjWALYLp3B', 1, 4);
INSERT INTO public.shelves (endpoint_id, source_partition, size) VALUES ('ep_3OHDroznz9KcOhaXKv8GZC3ZHj1', 0, 1);
INSERT INTO public.shelves (endpoint_id, source_partition, size) VALUES ('ep_3OHDrJqO2aVaJvwcFWEGVzZhrY6', 1, 1);
INSERT INTO public.source_runs (source, started_at, topics) VALUES ('bf75580fc0a89b6cedda0ee3e770c14f3362c6fece092a633f6aa61d45dad249', 1798791795166, '{}');
INSERT INTO public.source_runs (source, started_at, topics) VALUES ('da189b4973eb0c623f6b58805af1d9b0246e9ac9ae0913e8ecb3c6cf1e8a3025', 1798791795166, '{}');
INSERT INTO public.source_starts (topic, label, topic_id, offsets) VALUES ('shop.orders', '#1', 'RCaBwRRGSMKu11dgq8fqwg==', 'null');
INSERT INTO public.source_starts (topic, label, topic_id, offsets) VALUES ('shop.orders', 'carriers', 'RCaBwRRGSMKu11dgq8fqwg==', 'null');
INSERT INTO public.sources (topic, topic_id, offsets) VALUES ('shop.orders', 'RCaBwRRGSMKu11dgq8fqwg==', '{"0":1}');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('globex', 'ep_3OHDrC0q5kTluIowpQPH55SZjwV', 'terms.changed');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('initech', 'ep_3OHDrC1ErqtK63etxbsEXadtNDP', 'terms.changed');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('globex', 'ep_3OHDrC0q5kTluIowpQPH55SZjwV', 'stock.low');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJpuDGjDENHu0apOi10vv54', 'order.created');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJpuDGjDENHu0apOi10vv54', 'order.packed');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJpuDGjDENHu0apOi10vv54', 'order.paid');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJpuDGjDENHu0apOi10vv54', 'order.shipped');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJpyVrbFKOkIJSFNvmF0MEz', 'order.paid');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJq0viDACr7yoB4IhfgukBW', 'order.paid');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJq67Ngijtf0yFzMl9a3WPh', 'order.paid');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJq9dy9TIz3pKqHRYnd1tbF', 'order.created');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJq9dy9TIz3pKqHRYnd1tbF', 'order.packed');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJq9dy9TIz3pKqHRYnd1tbF', 'order.paid');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJq9dy9TIz3pKqHRYnd1tbF', 'order.shipped');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJqE9OgIhddYPvkL2S7rjtZ', 'order.created');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJqE9OgIhddYPvkL2S7rjtZ', 'order.packed');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJqE9OgIhddYPvkL2S7rjtZ', 'order.paid');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJqE9OgIhddYPvkL2S7rjtZ', 'order.shipped');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJqIVNJYZbNBS1xSCrQcM7n', 'order.created');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJqIVNJYZbNBS1xSCrQcM7n', 'order.packed');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJqIVNJYZbNBS1xSCrQcM7n', 'order.paid');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJqIVNJYZbNBS1xSCrQcM7n', 'order.shipped');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJqLDT9YqcR0jLjWALYLp3B', 'order.created');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJqLDT9YqcR0jLjWALYLp3B', 'order.packed');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJqLDT9YqcR0jLjWALYLp3B', 'order.paid');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJqLDT9YqcR0jLjWALYLp3B', 'order.shipped');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJqO2aVaJvwcFWEGVzZhrY6', 'order.paid');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('acme', 'ep_3OHDrJpuDGjDENHu0apOi10vv54', 'hookferry.test');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('shop', 'ep_3OHDrZSQlZuau6zFoHdjmkhmvgF', 'order.created');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('shop', 'ep_3OHDrZSQlZuau6zFoHdjmkhmvgF', 'password.reset');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('billing', 'ep_3OHDrozi8KYOxURC275FOufIhOQ', 'invoice.sent');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('billing', 'ep_3OHDrozkoWjpQW8dnb7neiv8NaJ', 'invoice.sent');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('billing', 'ep_3OHDrozmNTCTz7fgqHINks9DnCc', 'invoice.sent');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('billing', 'ep_3OHDroznz9KcOhaXKv8GZC3ZHj1', 'invoice.sent');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('bank', 'ep_3OHDrwjKVTKbQ93w4RTBUAs6hsd', 'account.changed');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('bank', 'ep_3OHDrwjNFjDd2C9usg979J2rMp8', 'account.changed');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('stuck', 'ep_3OHDrwmWKbkY16RbCpqBTVR1C0N', 'account.changed');
INSERT INTO public.streams (tenant, endpoint_id, event_type) VALUES ('puller', 'ep_3OHDrwpM5by9NEerECQrkNf8mlB', 'account.changed');
INSERT INTO public.tombstone_pruning (migrated_at, revision) VALUES (1798791794969, 0);
SELECT pg_catalog.setval('public.events_late_id_seq', 1, false);
SELECT pg_catalog.setval('public.goose_db_version_id_seq', 21, true);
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
CREATE INDEX dead_letters_republished_from ON public.dead_letters USING btree (republished_from) WHERE (republished_from <> ''::text);
CREATE INDEX dead_letters_unidentified ON public.dead_letters USING btree (id) WHERE (event_ref = ''::text);
CREATE INDEX dead_letters_waiting ON public.dead_letters USING btree (id) WHERE (republished_at = 0);
CREATE INDEX dead_letters_waiting_by_group ON public.dead_letters USING btree (group_id, id) WHERE (republished_at = 0);
CREATE INDEX dead_letters_waiting_by_group_and_tenant ON public.dead_letters USING btree (group_id, tenant, id, republished_at) WHERE (republished_at = 0);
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
