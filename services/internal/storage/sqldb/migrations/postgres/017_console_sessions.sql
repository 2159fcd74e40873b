-- +goose Up

-- Who is signed in to the console, and the links that sign in.
CREATE TABLE console_sessions (
    token_hash bytea PRIMARY KEY,
    actor_id   text COLLATE "C" NOT NULL,
    actor_name text NOT NULL,
    scope      text NOT NULL,
    key_id     text COLLATE "C" NOT NULL, -- the stored API key with which it ends, or empty
    proof      bytea NOT NULL, -- of the root key or the sign-in settings that admitted it
    expires_at bigint NOT NULL
);

CREATE INDEX audit_by_actor_id ON audit (actor_id, id);
CREATE INDEX audit_by_actor_name ON audit (actor_name, id);
CREATE INDEX audit_by_tenant_and_name ON audit (tenant, actor_name, id);
