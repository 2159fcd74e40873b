-- The PostgreSQL migration says what this is for.

-- +goose Up
CREATE TABLE console_sessions (
    token_hash BLOB PRIMARY KEY,
    actor_id   TEXT NOT NULL,
    actor_name TEXT NOT NULL,
    scope      TEXT NOT NULL,
    key_id     TEXT NOT NULL,
    proof      BLOB NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX audit_by_actor_id ON audit (actor_id, id);
CREATE INDEX audit_by_actor_name ON audit (actor_name, id);
CREATE INDEX audit_by_tenant_and_name ON audit (tenant, actor_name, id);
