package control

import (
	"context"
	"crypto/hmac"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/platform/sso"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// SignInSettings say who may use the console.
type SignInSettings struct {
	// ConsoleURL is the origin at which browsers reach the console.
	ConsoleURL string
	Lifetime   time.Duration
	RootKey    string
	// Provider is nil if only keys sign in.
	Provider *sso.Provider
	// Groups has the provider's groups that get each scope.
	Groups map[Scope][]string
}

func (s SignInSettings) whoIsAdmitted() string {
	if s.Provider == nil {
		return ""
	}
	return fmt.Sprintf("%s %q", s.Provider.Identity(), s.Groups)
}

const (
	// personPrefix keeps the ids that a provider chooses apart from ours.
	personPrefix = "oidc:"

	signInLinkPrefix = "hfc_"
	signInLinkTTL    = 24 * time.Hour
)

// consoleScopes is ordered from the widest.
var consoleScopes = []Scope{ScopeAdmin, ScopeSupport, ScopeRead}

var rootSession = controldb.Session{Actor: controldb.Actor{ID: RootKey.ID, Name: RootKey.Name}, Scope: ScopeAdmin}

// IsPerson reports whether an actor signed in through the identity provider.
func IsPerson(actorID string) bool { return strings.HasPrefix(actorID, personPrefix) }

// SignInWithKey takes an API key, or the token of a link from NewLink. A refusal is a mistake in the field "key".
func (s *Sessions) SignInWithKey(ctx context.Context, text string) (Session, error) {
	switch {
	case text == "":
		return Session{}, invalidf("key", "enter an API key")
	case hmac.Equal(hashToken(text), hashToken(s.settings.RootKey)):
		return s.start(ctx, rootSession)
	case strings.HasPrefix(text, signInLinkPrefix):
		return s.signInWithLink(ctx, text)
	}
	key, err := s.keys.Find(ctx, text)
	widest := slices.IndexFunc(consoleScopes, Staff(key.ID, key.Name, key.Scopes).May)
	switch {
	case errors.Is(err, ErrNoKey):
		return Session{}, invalidf("key", "this is not a valid API key; it may have been revoked")
	case err != nil:
		return Session{}, err
	case key.Tenant != "":
		return Session{}, invalidf("key", "this key is only for the tenant %s, and the console shows all tenants; use a key without a tenant", key.Tenant)
	case widest < 0:
		return Session{}, invalidf("key", "this key can only publish; use one with the scope read, support or admin")
	}
	return s.start(ctx, controldb.Session{Actor: controldb.Actor{ID: key.ID, Name: key.Name}, Scope: consoleScopes[widest], KeyID: key.ID})
}

// NewLink returns a URL that signs in as the root key, for a day. The token is in the fragment, which browsers send to no server.
func (s *Sessions) NewLink(ctx context.Context) (string, error) {
	link, err := s.save(ctx, signInLinkPrefix, rootSession, signInLinkTTL)
	if err != nil {
		return "", err
	}
	return s.settings.ConsoleURL + "/console/sign-in#token=" + link.Token, nil
}

func (s *Sessions) signInWithLink(ctx context.Context, token string) (Session, error) {
	link, err := s.load(ctx, token)
	if errors.Is(err, ErrNoSession) {
		return Session{}, invalidf("key", "this link has expired; enter an API key, or start hookferry dev again for a new link")
	} else if err != nil {
		return Session{}, err
	}
	return s.start(ctx, link)
}

// SignInPerson gives someone whom the provider has identified the widest scope of their groups.
func (s *Sessions) SignInPerson(ctx context.Context, person sso.Person) (Session, error) {
	for _, scope := range consoleScopes {
		if slices.ContainsFunc(person.Groups, func(group string) bool { return slices.Contains(s.settings.Groups[scope], group) }) {
			return s.start(ctx, controldb.Session{Actor: controldb.Actor{ID: personPrefix + person.Subject, Name: person.Name}, Scope: scope})
		}
	}
	sent := "no groups"
	if len(person.Groups) > 0 {
		sent = fmt.Sprintf("these groups: %.1000s", strings.Join(person.Groups, ", "))
	}
	return Session{}, ForbiddenError(fmt.Sprintf("the account %s is in no group that may use the console, so ask an admin for access. The identity provider sent %s", person.Name, sent))
}
