package control

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// ReadTimeoutError says that a read was stopped at this time limit.
type ReadTimeoutError time.Duration

func (e ReadTimeoutError) Error() string {
	return fmt.Sprintf("the read was stopped after %v (--max-read-time); narrow its filters, make fewer reads at once, or try again later",
		time.Duration(e))
}

// BeginRequest returns the context for the operations of one HTTP request. It keeps them off the
// connections that deliveries use, and gives a read its time limit. The tenant is empty for a request across tenants.
func (o *Operations) BeginRequest(ctx context.Context, method, tenant string) (context.Context, context.CancelFunc) {
	if method == http.MethodGet || method == http.MethodHead {
		return beginRead(ctx, tenant, o.maxReadTime)
	}
	return storage.WithWorkload(ctx, storage.Changes, tenant), func() {}
}

func beginRead(ctx context.Context, tenant string, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(storage.WithWorkload(ctx, storage.Reads, tenant), limit, ReadTimeoutError(limit))
}

// ReadOptional runs a read of the delivery log that a page can do without, and reports whether the log answered. A server that hangs
// counts as unavailable after half of the time for a read.
func (o *Operations) ReadOptional(ctx context.Context, tenant string, read func(context.Context) error) (answered bool, _ error) {
	brief, cancel := beginRead(ctx, tenant, o.maxReadTime/2)
	defer cancel()
	err := read(brief)
	if errors.Is(err, deliverylog.ErrUnavailable) || err != nil && brief.Err() != nil {
		return false, ctx.Err()
	}
	return err == nil, err
}

// ReadTimeout reports whether ctx ended at the time limit for reads. It checks ctx because each driver returns a different error.
func ReadTimeout(ctx context.Context) (ReadTimeoutError, bool) {
	return errors.AsType[ReadTimeoutError](context.Cause(ctx))
}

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
	// Scopes are those of a key or of a person in the console. Partners and jobs have none.
	Scopes []Scope
	// SeesCredentials is set for an admin key and for a portal link that is not read-only. Only they are shown whole URLs,
	// fresh signatures and dead letters' header values.
	SeesCredentials bool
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

func seesCredentials(ctx context.Context) bool { return principalOf(ctx).SeesCredentials }

func isPartner(ctx context.Context) bool { return principalOf(ctx).Role == Partner }
