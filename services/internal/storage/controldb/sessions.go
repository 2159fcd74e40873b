package controldb

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Sessions stores who is signed in to the console.
type Sessions struct{ db *sqldb.DB }

// Session is one browser's sign-in.
type Session struct {
	Actor Actor
	Scope string
	// KeyID, unless it is empty, is the stored API key that signed in. Revoking that key ends the session.
	KeyID string
	// Proof ties the session to the settings that admitted it. Package control makes and checks it.
	Proof     []byte
	ExpiresAt time.Time
}

// Create stores a session under the hash of its token.
func (s *Sessions) Create(ctx context.Context, tokenHash []byte, session Session) error {
	return sqldb.Exec(ctx, s.db.Writer, `INSERT INTO console_sessions (token_hash, actor_id, actor_name, scope, key_id, proof, expires_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		tokenHash, session.Actor.ID, session.Actor.Name, session.Scope, session.KeyID, session.Proof, storage.ToMillis(session.ExpiresAt))
}

// Get finds a session that has not expired, and whose key has not been revoked.
func (s *Sessions) Get(ctx context.Context, tokenHash []byte, now time.Time) (Session, error) {
	scan := sqldb.ScanFields(func(found *Session) []any {
		return []any{&found.Actor.ID, &found.Actor.Name, &found.Scope, &found.KeyID, &found.Proof, sqldb.Millis(&found.ExpiresAt)}
	})
	return sqldb.QueryOne(storage.WithWorkload(ctx, storage.Authentication, ""), s.db.Reader, scan,
		`SELECT actor_id, actor_name, scope, key_id, proof, expires_at FROM console_sessions WHERE token_hash = $1 AND expires_at > $2
		AND (key_id = '' OR EXISTS (SELECT 1 FROM api_keys WHERE api_keys.id = key_id))`, tokenHash, now.UnixMilli())
}

func (s *Sessions) Delete(ctx context.Context, tokenHash []byte) error {
	return sqldb.Exec(ctx, s.db.Writer, `DELETE FROM console_sessions WHERE token_hash = $1`, tokenHash)
}
