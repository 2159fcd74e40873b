package store

import (
	"context"
	"database/sql"
	"strings"
)

// APIKey is what is known of a key. The key itself is not kept.
type APIKey struct {
	ID, Name string
	Scopes   []string
	// Tenant is empty if the key is for all tenants.
	Tenant string
}

const selectKeys = `SELECT id, name, scopes, tenant FROM api_keys `

func scanKey(rows *sql.Rows) (key APIKey, err error) {
	var scopes string
	err = rows.Scan(&key.ID, &key.Name, &scopes, &key.Tenant)
	key.Scopes = strings.Fields(scopes)
	return key, err
}

// CreateAPIKey stores a key under its hash.
func (s *Store) CreateAPIKey(ctx context.Context, hash []byte, key APIKey) error {
	_, err := s.writer.ExecContext(ctx, `INSERT INTO api_keys (id, key_hash, name, scopes, tenant) VALUES ($1, $2, $3, $4, $5)`,
		key.ID, hash, key.Name, strings.Join(key.Scopes, " "), key.Tenant)
	return err
}

// APIKey finds a key by its hash.
func (s *Store) APIKey(ctx context.Context, hash []byte) (APIKey, error) {
	return queryOne(WithWorkload(ctx, authentication, ""), s.reader, scanKey, selectKeys+`WHERE key_hash = $1`, hash)
}

// APIKeys lists the keys.
func (s *Store) APIKeys(ctx context.Context, page Page) (List[APIKey], error) {
	fetched, err := queryAll(ctx, s.reader, scanKey, selectKeys+`WHERE id < $1 ORDER BY id DESC LIMIT $2`, page.before(), page.fetch())
	return cutPage(fetched, page, func(key APIKey) string { return key.ID }), err
}

// DeleteAPIKey returns the key that was deleted.
func (s *Store) DeleteAPIKey(ctx context.Context, id string) (APIKey, error) {
	return queryOne(ctx, s.writer, scanKey, `DELETE FROM api_keys WHERE id = $1 RETURNING id, name, scopes, tenant`, id)
}
