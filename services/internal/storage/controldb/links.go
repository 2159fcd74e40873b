package controldb

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Links stores portal links.
type Links struct{ db *sqldb.DB }

// PortalLink opens one tenant's portal until it expires.
type PortalLink struct {
	ID     string
	Tenant string
	// User is whom the operator made it for. It is only for the audit trail.
	User      string
	ReadOnly  bool
	ExpiresAt time.Time
	// KeyID, unless it is empty, is the stored API key that created the link. Revoking that key ends the link.
	KeyID string
	// SessionHash, unless it is empty, names the console session with which the link ends. Proof is as in Session.
	SessionHash, Proof []byte
}

// Create stores a link under the hash of its token.
func (s *Links) Create(ctx context.Context, tokenHash []byte, link PortalLink) error {
	return sqldb.Exec(ctx, s.db.Writer, `INSERT INTO portal_links (token_hash, id, tenant, user_name, read_only, expires_at, key_id, session_hash, proof)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		tokenHash, link.ID, link.Tenant, link.User, sqldb.ToFlag(link.ReadOnly), storage.ToMillis(link.ExpiresAt), link.KeyID, link.SessionHash, link.Proof)
}

// Get finds a link that has not expired, and whose key has not been revoked.
func (s *Links) Get(ctx context.Context, tokenHash []byte, now time.Time) (PortalLink, error) {
	scan := sqldb.ScanFields(func(link *PortalLink) []any {
		return []any{&link.ID, &link.Tenant, &link.User, &link.ReadOnly, sqldb.Millis(&link.ExpiresAt), &link.KeyID, &link.SessionHash, &link.Proof}
	})
	return sqldb.QueryOne(storage.WithWorkload(ctx, storage.Authentication, ""), s.db.Reader, scan,
		`SELECT id, tenant, user_name, read_only, expires_at, key_id, session_hash, proof FROM portal_links WHERE token_hash = $1 AND expires_at > $2
		AND (key_id = '' OR EXISTS (SELECT 1 FROM api_keys WHERE api_keys.id = key_id))`, tokenHash, now.UnixMilli())
}

// Revoke deletes one of a tenant's links, or all of them if id is empty. It returns how many there were.
func (s *Links) Revoke(ctx context.Context, tenant, id string) (int64, error) {
	return sqldb.ChangedRows(s.db.Writer.ExecContext(ctx, `DELETE FROM portal_links WHERE tenant = $1 AND $2 IN ('', id)`, tenant, id))
}
