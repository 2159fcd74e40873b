package api

import (
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	// keyTrust is how long a revoked key can go on working.
	keyTrust = time.Second
	// keyMemory is how long an unused key is remembered for an outage. It may have been revoked meanwhile.
	keyMemory      = 5 * time.Minute
	lookupPatience = 2 * time.Second
)

var rootKey = controldb.APIKey{ID: "root", Name: "--api-key", Scopes: []string{scopeAdmin}}

// keyring spares each request a query. It compares only hashes, so its timing tells nothing of a key.
type keyring struct {
	keys *control.Keys
	root [sha256.Size]byte

	mu      sync.Mutex
	known   map[[sha256.Size]byte]knownKey
	sweptAt time.Time
}

type knownKey struct {
	controldb.APIKey
	checkedAt time.Time
}

func newKeyring(config Config) *keyring {
	return &keyring{keys: config.Control.Keys, root: sha256.Sum256([]byte(config.Key)), known: map[[sha256.Size]byte]knownKey{}}
}

// find goes on trusting a key in use while the database is down, so that publishing does.
func (k *keyring) find(ctx context.Context, text string) (controldb.APIKey, error) {
	hash := sha256.Sum256([]byte(text))
	if hash == k.root {
		return rootKey, nil
	}
	k.mu.Lock()
	known, isKnown := k.known[hash]
	k.mu.Unlock()
	isKnown = isKnown && time.Since(known.checkedAt) < keyMemory
	if isKnown && time.Since(known.checkedAt) < keyTrust {
		return known.APIKey, nil
	}

	// Detached, so that a client that hangs up cannot pass for a database that is down.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookupPatience)
	defer cancel()
	key, err := k.keys.Find(ctx, text)
	k.mu.Lock()
	defer k.mu.Unlock()
	switch {
	case errors.Is(err, control.ErrNoKey):
		delete(k.known, hash)
		return key, err
	case err != nil && !isKnown:
		return key, err
	case err != nil:
		key = known.APIKey
	}
	k.known[hash] = knownKey{key, time.Now()}
	k.forgetUnused()
	return key, nil
}

// forgetUnused bounds the keyring by the keys in recent use. It needs the lock.
func (k *keyring) forgetUnused() {
	if time.Since(k.sweptAt) >= keyMemory {
		k.sweptAt = time.Now()
		maps.DeleteFunc(k.known, func(_ [sha256.Size]byte, key knownKey) bool { return time.Since(key.checkedAt) >= keyMemory })
	}
}

// afterRevoking makes a revocation hold at once in this process. If it failed, the
// database may be down, and then the keys could not be learnt again.
func (k *keyring) afterRevoking(err error) error {
	if err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	clear(k.known)
	return nil
}
