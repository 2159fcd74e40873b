package control

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// Keys manages API keys.
type Keys struct {
	store *controldb.Keys
	audit *Audit
}

const (
	// ErrNoKey means that a key never existed or was revoked.
	ErrNoKey = NotFoundError("key")
	maxName  = 200
)

// RootKey describes the key in --api-key.
var RootKey = controldb.APIKey{ID: "root", Name: "--api-key", Scopes: []Scope{ScopeAdmin}}

// Create returns the stored key and its text, which cannot be retrieved later.
func (k *Keys) Create(ctx context.Context, key controldb.APIKey) (controldb.APIKey, string, error) {
	if err := checkKey(key); err != nil {
		return key, "", err
	}
	// The prefix lets secret scanners recognise a key.
	text := "hfk_" + rand.Text()
	key.ID = ids.Key.New(time.Now())
	if err := k.store.Create(ctx, hashToken(text), key); err != nil {
		return key, "", err
	}
	k.audit.record(ctx, "key.create", key.Tenant, key.ID)
	return key, text, nil
}

func checkKey(key controldb.APIKey) error {
	unknown := func(scope Scope) bool { return scope != ScopePublish && !slices.Contains(consoleScopes, scope) }
	return allMistakes(
		invalidIf(key.Name == "", "name", "give the key a name"),
		checkText("name", key.Name, maxName),
		invalidIf(len(key.Scopes) == 0 || slices.ContainsFunc(key.Scopes, unknown), "scopes", "choose at least one of read, support, admin and publish"),
		checkOptionalTenant(key.Tenant),
	)
}

// Get finds a key by its id.
func (k *Keys) Get(ctx context.Context, id string) (controldb.APIKey, error) {
	if !ids.Key.Valid(id) {
		return controldb.APIKey{}, ErrNoKey
	}
	key, err := k.store.GetByID(ctx, id)
	return key, orNotFound(err, ErrNoKey)
}

// Find finds a key by its text.
func (k *Keys) Find(ctx context.Context, text string) (controldb.APIKey, error) {
	key, err := k.store.Get(ctx, hashToken(text))
	if err == nil && key.Tenant == notice.Tenant {
		return controldb.APIKey{}, errReservedKey
	}
	return key, orNotFound(err, ErrNoKey)
}

// List lists the keys that have not been revoked.
func (k *Keys) List(ctx context.Context, page storage.Page) (storage.List[controldb.APIKey], error) {
	if err := checkCursor(page, ids.Key); err != nil {
		return storage.List[controldb.APIKey]{}, err
	}
	return k.store.List(ctx, page)
}

// Revoke deletes a key. The audit trail keeps its name.
func (k *Keys) Revoke(ctx context.Context, id string) error {
	if !ids.Key.Valid(id) {
		return ErrNoKey
	}
	key, err := k.store.Delete(ctx, id)
	if err == nil {
		k.audit.record(ctx, "key.revoke", key.Tenant, id)
	}
	return orNotFound(err, ErrNoKey)
}
