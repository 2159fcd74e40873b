package control

import "context"

// Role says what a principal may do.
type Role int

const (
	// Partner is one of a tenant's own people. A partner cannot choose a profile, undo a suspension or read a private key.
	// It is the zero value, so that a context without a principal has the fewest rights.
	Partner Role = iota
	// Operator is the company that runs Hookferry, with an API key or through a job.
	Operator
)

// Principal is who asks for an operation. The audit trail records its ID and Name.
type Principal struct {
	ID, Name string
	Role     Role
}

type principalKey struct{}

// WithPrincipal returns a context in which operations are done as p.
func WithPrincipal(ctx context.Context, p Principal) context.Context {
	return context.WithValue(ctx, principalKey{}, p)
}

func principalOf(ctx context.Context) Principal {
	p, _ := ctx.Value(principalKey{}).(Principal)
	return p
}

func isPartner(ctx context.Context) bool { return principalOf(ctx).Role == Partner }
