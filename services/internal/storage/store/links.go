package store

import (
	"context"
	"database/sql"
	"time"
)

// PortalLink opens one tenant's portal until it expires.
type PortalLink struct {
	ID     string
	Tenant string
	// User is whom the operator made it for. It is only for the audit trail.
	User      string
	ReadOnly  bool
	ExpiresAt time.Time
}

// CreatePortalLink stores a link under the hash of its token.
func (s *Store) CreatePortalLink(ctx context.Context, tokenHash []byte, link PortalLink) error {
	_, err := s.writer.ExecContext(ctx, `INSERT INTO portal_links (token_hash, id, tenant, user_name, read_only, expires_at)
		VALUES ($1, $2, $3, $4, $5, $6)`,
		tokenHash, link.ID, link.Tenant, link.User, toFlag(link.ReadOnly), toMillis(link.ExpiresAt))
	return err
}

// PortalLink finds a link that has not expired.
func (s *Store) PortalLink(ctx context.Context, tokenHash []byte, now time.Time) (PortalLink, error) {
	scan := func(rows *sql.Rows) (link PortalLink, err error) {
		err = rows.Scan(&link.ID, &link.Tenant, &link.User, &link.ReadOnly, millis{&link.ExpiresAt})
		return link, err
	}
	return queryOne(WithWorkload(ctx, authentication, ""), s.reader, scan,
		`SELECT id, tenant, user_name, read_only, expires_at FROM portal_links WHERE token_hash = $1 AND expires_at > $2`, tokenHash, now.UnixMilli())
}

// RevokePortalLinks deletes one of a tenant's links, or all of them if id is empty. It returns how many there were.
func (s *Store) RevokePortalLinks(ctx context.Context, tenant, id string) (int64, error) {
	return changedRows(s.writer.ExecContext(ctx, `DELETE FROM portal_links WHERE tenant = $1 AND $2 IN ('', id)`, tenant, id))
}
