package control

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	// ErrNoKey covers a key that never was, and one that was revoked.
	ErrNoKey = NotFoundError("key")
	maxName  = 200
)

// CreateKey returns the stored key and its text, which cannot be had again.
func (c *Control) CreateKey(ctx context.Context, key controldb.APIKey) (controldb.APIKey, string, error) {
	if err := cmp.Or(checkText("name", key.Name, maxName), checkOptionalTenant(key.Tenant)); err != nil {
		return key, "", err
	}
	// The prefix lets secret scanners know one.
	text := "hfk_" + rand.Text()
	key.ID = ids.Key.New(time.Now())
	if err := c.Store.Keys.Create(ctx, hashToken(text), key); err != nil {
		return key, "", err
	}
	c.note(ctx, act(ctx, "key.create", key.Tenant, key.ID))
	return key, text, nil
}

// Key finds a key by its text.
func (c *Control) Key(ctx context.Context, text string) (controldb.APIKey, error) {
	key, err := c.Store.Keys.Get(ctx, hashToken(text))
	return key, orMissing(err, ErrNoKey)
}

// Keys lists the keys that have not been revoked.
func (c *Control) Keys(ctx context.Context, page storage.Page) (storage.List[controldb.APIKey], error) {
	if err := checkCursor(page, ids.Key); err != nil {
		return storage.List[controldb.APIKey]{}, err
	}
	return c.Store.Keys.List(ctx, page)
}

// RevokeKey deletes a key. The audit trail keeps its name.
func (c *Control) RevokeKey(ctx context.Context, id string) error {
	if !ids.Key.Valid(id) {
		return ErrNoKey
	}
	key, err := c.Store.Keys.Delete(ctx, id)
	if err == nil {
		c.note(ctx, act(ctx, "key.revoke", key.Tenant, id))
	}
	return orMissing(err, ErrNoKey)
}
