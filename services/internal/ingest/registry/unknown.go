package registry

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// replicaLag is how long a registry may say that it does not have a schema that a producer has just registered.
	replicaLag = 5 * time.Second
	// quietPeriod is how long after the last unknown id the next one gets replicaLag, however old its record claims to be.
	quietPeriod = 10 * time.Minute
	// unknownTTL is how long an id counts as unknown. After that, a replayed dead letter finds a schema that was restored.
	unknownTTL        = minCacheAge
	unknownCacheBytes = 8 << 20
	// Registries count their ids up, so one that is this far beyond all that were seen is most likely garbage.
	maxIDGap = 1 << 20
)

// unknownIDs decides what becomes of a record whose schema the registry does not have. Waiting for ever would let one bad
// record stop its source, so after a short wait it is a dead letter, which can be replayed.
type unknownIDs struct {
	// cache is apart from that of the schemas, so that garbage evicts none of them.
	cache *cache[lookup, *notFoundEntry]
	// limiter limits the requests that find nothing, and implausibleLimiter those for implausible ids, which are skipped beyond it.
	limiter, implausibleLimiter *rate.Limiter

	mu                 sync.Mutex
	highestKnown       int64
	lastSeen, lagUntil time.Time
}

func newUnknownIDs() *unknownIDs {
	return &unknownIDs{
		cache:   newCache[lookup, *notFoundEntry](unknownCacheBytes),
		limiter: rate.NewLimiter(50, 100), implausibleLimiter: rate.NewLimiter(rate.Every(5*time.Second), 10),
	}
}

// notFoundEntry caches that the registry does not have a schema.
type notFoundEntry struct {
	err   error
	added time.Time
}

// notFoundError is the reason for a dead letter that counts as errNotFound.
type notFoundError string

func (e notFoundError) Error() string      { return string(e) }
func (notFoundError) Is(target error) bool { return target == errNotFound }

// check fails if the registry need not be asked for the frame's schema.
func (u *unknownIDs) check(f frame, now time.Time) error {
	if err := u.recent(f.lookup, now); err != nil {
		return err
	}
	if u.isImplausible(f) && u.implausibleLimiter.TokensAt(now) < 1 {
		return notFoundError(fmt.Sprintf("the %s names schema %s, which was not looked up, because it is far beyond the registry's ids "+
			"and many like it were not found; was it written by a registry's serializer?", f.part.name, f.id.text()))
	}
	return nil
}

func (u *unknownIDs) recent(l lookup, now time.Time) error {
	if e := u.cache.get(l); e != nil && now.Sub(e.added) < unknownTTL {
		return e.err
	}
	return nil
}

// isImplausible counts a GUID in front of the data too, because serializers put theirs in a header.
func (u *unknownIDs) isImplausible(f frame) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return int64(f.id.number) > u.highestKnown+maxIDGap || f.id.number == 0 && !f.inHeader
}

func (u *unknownIDs) found(id schemaID) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.highestKnown = max(u.highestKnown, int64(id.number))
}

// checkReplicaLag fails while the registry may only be behind.
func (u *unknownIDs) checkReplicaLag(ctx context.Context, m *Missing, cause error, now time.Time) error {
	// Waiting after the request, and not before it, never delays a schema that exists.
	if err := u.limiter.Wait(ctx); err != nil {
		return err
	}
	if u.mayBeLagging(m.written, now) && u.cache.get(m.lookup) == nil {
		return fmt.Errorf("%w; it may not have reached this replica of the registry yet, or schema_registry.url may name another registry", cause)
	}
	return nil
}

// add makes the schema count as unknown.
func (u *unknownIDs) add(m *Missing, cause error, now time.Time) error {
	if m.isImplausible {
		u.implausibleLimiter.AllowN(now, 1)
	}
	reason := fmt.Sprintf("the %s names schema %s, but %s; check that schema_registry.url is the producer's registry and context",
		m.lookup.part.name, m.lookup.id.text(), cause)
	return u.cache.put(m.lookup, &notFoundEntry{notFoundError(reason), now}, 0, now)
}

// mayBeLagging goes by the age of the record, so a stream of bad ids delays its source by replicaLag in all, and not for each.
func (u *unknownIDs) mayBeLagging(written, now time.Time) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	if now.Sub(u.lastSeen) > quietPeriod {
		u.lagUntil = now.Add(replicaLag)
	}
	u.lastSeen = now
	return now.Before(u.lagUntil) || now.Sub(written).Abs() < replicaLag
}
