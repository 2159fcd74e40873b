package control

import (
	"context"
	"slices"
)

// Scope says what an API key, or a person in the console, may do.
type Scope = string

const (
	// ScopeAdmin allows everything.
	ScopeAdmin Scope = "admin"
	// ScopeSupport allows reading, and what helps a partner without showing a secret or changing a setting.
	ScopeSupport Scope = "support"
	ScopeRead    Scope = "read"
	ScopePublish Scope = "publish"
)

// Staff returns the principal for one of the operator's keys or people.
func Staff(id, name string, scopes []Scope) Principal {
	return Principal{ID: id, Name: name, Role: Operator, Scopes: scopes, SeesCredentials: slices.Contains(scopes, ScopeAdmin)}
}

// May reports whether the principal has the scope, or one that includes it.
func (p Principal) May(scope Scope) bool {
	return slices.ContainsFunc(p.Scopes, func(has Scope) bool {
		return has == scope || has == ScopeAdmin || has == ScopeSupport && scope == ScopeRead
	})
}

// requireAdmin is for the part of an operation that the support scope lacks. Partners and jobs have no scopes: their role decides.
func requireAdmin(ctx context.Context, refusal ForbiddenError) error {
	if p := principalOf(ctx); len(p.Scopes) > 0 && !p.May(ScopeAdmin) {
		return refusal
	}
	return nil
}
