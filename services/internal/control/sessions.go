package control

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// Sessions signs staff in to the console, and finds who a browser's token belongs to.
type Sessions struct {
	settings SignInSettings
	store    *controldb.Sessions
	keys     *Keys
	audit    *Audit
	recent   recentSessions
}

// Session is what a browser keeps after signing in.
type Session struct {
	Token     string
	ExpiresAt time.Time
}

const (
	// ErrNoSession means that a session never existed or has ended.
	ErrNoSession = NotFoundError("session")

	sessionPrefix = "hfs_"
	// sessionLookupTimeout is short, because every page waits for it while the database hangs.
	sessionLookupTimeout = 2 * time.Second
)

// Find returns who is signed in with token. While the database is down it accepts recently used sessions, so that whoever is on call
// keeps the console.
func (s *Sessions) Find(ctx context.Context, token string) (Principal, error) {
	if !strings.HasPrefix(token, sessionPrefix) {
		return Principal{}, ErrNoSession
	}
	session, err := s.load(ctx, token)
	if errors.Is(err, ErrNoSession) {
		s.recent.forget(token)
		return Principal{}, err
	} else if err != nil {
		var known bool
		if session, known = s.recent.get(token); !known {
			return Principal{}, err
		}
	}
	s.recent.put(token, session)
	return principalIn(session), nil
}

// SignOut ends the session of token, if there is one.
func (s *Sessions) SignOut(ctx context.Context, token string) error {
	visitor, err := s.Find(ctx, token)
	if errors.Is(err, ErrNoSession) {
		return nil
	}
	s.recent.forget(token)
	if err := cmp.Or(err, s.store.Delete(ctx, hashToken(token))); err != nil {
		return err
	}
	s.audit.record(WithPrincipal(ctx, visitor), "console.sign_out", "", visitor.ID)
	return nil
}

// start takes a session's actor, scope and key.
func (s *Sessions) start(ctx context.Context, session controldb.Session) (Session, error) {
	ctx = storage.WithWorkload(ctx, storage.Changes, "")
	started, err := s.save(ctx, sessionPrefix, session, s.settings.Lifetime)
	if err == nil {
		s.audit.record(WithPrincipal(ctx, principalIn(session)), "console.sign_in", "", session.Actor.ID)
	}
	return started, err
}

func (s *Sessions) save(ctx context.Context, prefix string, session controldb.Session, lifetime time.Duration) (Session, error) {
	token := prefix + rand.Text()
	session.Proof, session.ExpiresAt = s.proof(token, session), time.Now().Add(lifetime)
	if err := s.store.Create(ctx, hashToken(token), session); err != nil {
		return Session{}, err
	}
	return Session{token, session.ExpiresAt}, nil
}

func (s *Sessions) load(ctx context.Context, token string) (controldb.Session, error) {
	// A visitor who leaves must not be mistaken for a database outage.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), sessionLookupTimeout)
	defer cancel()
	session, err := s.store.Get(ctx, hashToken(token), time.Now())
	if err == nil && !hmac.Equal(session.Proof, s.proof(token, session)) {
		err = ErrNoSession
	}
	return session, orNotFound(err, ErrNoSession)
}

// proof changes with the settings that admitted a session, and so ends it. Its key is the token, which is not stored, so a copy of the
// database does not help to guess the root key.
func (s *Sessions) proof(token string, session controldb.Session) []byte {
	mac := hmac.New(sha256.New, []byte(token))
	if session.Actor.ID == RootKey.ID {
		mac.Write([]byte(s.settings.RootKey))
	} else if IsPerson(session.Actor.ID) {
		mac.Write([]byte(s.settings.whoIsAdmitted()))
	}
	return mac.Sum(nil)
}

func principalIn(session controldb.Session) Principal {
	return Staff(session.Actor.ID, session.Actor.Name, []Scope{session.Scope})
}
