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
	// keyCacheTTL is how long a key is accepted without a new lookup, and so how long a revoked key can still work.
	keyCacheTTL = time.Second
	// staleKeyTTL is how long an unused key stays cached for use during a database outage. It is limited because the key
	// may have been revoked since.
	staleKeyTTL      = 5 * time.Minute
	keyLookupTimeout = 2 * time.Second
)

// keyCache saves a database query on each request. It compares only hashes, so its timing reveals nothing about a key.
type keyCache struct {
	keys *control.Keys
	root [sha256.Size]byte

	mu      sync.Mutex
	cached  map[[sha256.Size]byte]cachedKey
	sweptAt time.Time
}

type cachedKey struct {
	controldb.APIKey
	checkedAt time.Time
}

func newKeyCache(config Config) *keyCache {
	return &keyCache{keys: config.Control.Keys, root: sha256.Sum256([]byte(config.Key)), cached: map[[sha256.Size]byte]cachedKey{}}
}

// find looks up a key. While the database is down, it accepts recently used keys, so that publishing keeps working.
func (k *keyCache) find(ctx context.Context, text string) (controldb.APIKey, error) {
	hash := sha256.Sum256([]byte(text))
	if hash == k.root {
		return control.RootKey, nil
	}
	k.mu.Lock()
	cached, isCached := k.cached[hash]
	k.mu.Unlock()
	isCached = isCached && time.Since(cached.checkedAt) < staleKeyTTL
	if isCached && time.Since(cached.checkedAt) < keyCacheTTL {
		return cached.APIKey, nil
	}

	// Ignore the request's cancellation, so that a client's disconnect is not mistaken for a database outage.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), keyLookupTimeout)
	defer cancel()
	key, err := k.keys.Find(ctx, text)
	k.mu.Lock()
	defer k.mu.Unlock()
	switch {
	case errors.Is(err, control.ErrNoKey):
		delete(k.cached, hash)
		return key, err
	case err != nil && !isCached:
		return key, err
	case err != nil:
		key = cached.APIKey
	}
	k.cached[hash] = cachedKey{key, time.Now()}
	k.evictUnused()
	return key, nil
}

// evictUnused drops the keys that have not been used for staleKeyTTL. The caller must hold k.mu.
func (k *keyCache) evictUnused() {
	if time.Since(k.sweptAt) >= staleKeyTTL {
		k.sweptAt = time.Now()
		maps.DeleteFunc(k.cached, func(_ [sha256.Size]byte, key cachedKey) bool { return time.Since(key.checkedAt) >= staleKeyTTL })
	}
}

// clearIfRevoked takes the error of a revocation. On success it clears the cache, so that the revocation applies at
// once in this process. On failure it keeps the cache: the database may be down, and the keys could not be loaded
// again.
func (k *keyCache) clearIfRevoked(err error) error {
	if err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	clear(k.cached)
	return nil
}
