package controldb

import (
	"context"
	"database/sql"
	"strings"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Keys stores API keys.
type Keys struct{ db *sqldb.DB }

// APIKey describes a key. Only a hash of the key itself is stored.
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

func (s *Keys) Create(ctx context.Context, hash []byte, key APIKey) error {
	return sqldb.Exec(ctx, s.db.Writer, `INSERT INTO api_keys (id, key_hash, name, scopes, tenant) VALUES ($1, $2, $3, $4, $5)`,
		key.ID, hash, key.Name, strings.Join(key.Scopes, " "), key.Tenant)
}

func (s *Keys) Get(ctx context.Context, hash []byte) (APIKey, error) {
	return sqldb.QueryOne(storage.WithWorkload(ctx, storage.Authentication, ""), s.db.Reader, scanKey, selectKeys+`WHERE key_hash = $1`, hash)
}

func (s *Keys) GetByID(ctx context.Context, id string) (APIKey, error) {
	return sqldb.QueryOne(ctx, s.db.Reader, scanKey, selectKeys+`WHERE id = $1`, id)
}

func (s *Keys) List(ctx context.Context, page storage.Page) (storage.List[APIKey], error) {
	fetched, err := sqldb.QueryAll(ctx, s.db.Reader, scanKey, selectKeys+`WHERE id < $1 ORDER BY id DESC LIMIT $2`, page.UpperBound(), page.FetchLimit())
	return storage.CutPage(fetched, page, func(key APIKey) string { return key.ID }), err
}

// Delete returns the key that was deleted.
func (s *Keys) Delete(ctx context.Context, id string) (APIKey, error) {
	return sqldb.QueryOne(ctx, s.db.Writer, scanKey, `DELETE FROM api_keys WHERE id = $1 RETURNING id, name, scopes, tenant`, id)
}
