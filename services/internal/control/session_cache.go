package control

import (
	"maps"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	// staleSessionTTL is how long an unused session stays good for a database outage. It may have ended at another replica since.
	staleSessionTTL   = 5 * time.Minute
	maxRecentSessions = 1000
)

// recentSessions has the sessions in use, by the hash of their tokens. It is read only while the database is down.
type recentSessions struct {
	mu     sync.Mutex
	byHash map[string]recentSession
}

type recentSession struct {
	controldb.Session
	usedAt time.Time
}

func (r recentSession) stale() bool {
	return time.Since(r.usedAt) >= staleSessionTTL || !time.Now().Before(r.ExpiresAt)
}

func (r *recentSessions) get(token string) (controldb.Session, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	found := r.byHash[string(hashToken(token))]
	return found.Session, !found.stale()
}

func (r *recentSessions) put(token string, session controldb.Session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byHash == nil {
		r.byHash = map[string]recentSession{}
	}
	hash := string(hashToken(token))
	if delete(r.byHash, hash); len(r.byHash) == maxRecentSessions {
		maps.DeleteFunc(r.byHash, func(_ string, other recentSession) bool { return other.stale() })
	}
	if len(r.byHash) < maxRecentSessions {
		r.byHash[hash] = recentSession{session, time.Now()}
	}
}

func (r *recentSessions) forget(token string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.byHash, string(hashToken(token)))
}
