package store

import (
	"context"
	"database/sql"
	"time"
)

// PortalLink opens one tenant's portal until it expires.
type PortalLink struct {
	ID        string
	Tenant    string
	ReadOnly  bool
	ExpiresAt time.Time
}

// CreatePortalLink stores a link under the hash of its token.
func (s *Store) CreatePortalLink(ctx context.Context, tokenHash []byte, link PortalLink) error {
	_, err := s.writer.ExecContext(ctx, `INSERT INTO portal_links (token_hash, id, tenant, read_only, expires_at) VALUES ($1, $2, $3, $4, $5)`,
		tokenHash, link.ID, link.Tenant, toFlag(link.ReadOnly), toMillis(link.ExpiresAt))
	return err
}

// PortalLink finds a link that has not expired.
func (s *Store) PortalLink(ctx context.Context, tokenHash []byte, now time.Time) (PortalLink, error) {
	scan := func(rows *sql.Rows) (link PortalLink, err error) {
		err = rows.Scan(&link.ID, &link.Tenant, &link.ReadOnly, millis{&link.ExpiresAt})
		return link, err
	}
	return queryOne(ctx, s.reader, scan,
		`SELECT id, tenant, read_only, expires_at FROM portal_links WHERE token_hash = $1 AND expires_at > $2`, tokenHash, now.UnixMilli())
}
