package api

import (
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	scopeAdmin   = "admin"
	scopeRead    = "read"
	scopePublish = "publish"
)

// requiredScope returns the scope that an operation needs. The admin scope allows every operation.
func requiredScope(op *huma.Operation) string {
	switch {
	case isPublishing(op.Method, op.Path):
		return scopePublish
	case op.Method == http.MethodGet && !strings.HasSuffix(op.Path, "/secret") && !strings.HasPrefix(op.Path, keysPath):
		return scopeRead
	}
	return scopeAdmin
}

// forbiddenReason says why the key may not run the operation for the tenant in the path, or returns "" if it may. An
// event's tenant is in the body, so it is checked later.
func forbiddenReason(key controldb.APIKey, op *huma.Operation, tenant string) string {
	scope := requiredScope(op)
	switch {
	case !slices.Contains(key.Scopes, scope) && !slices.Contains(key.Scopes, scopeAdmin):
		return "this key lacks the scope " + scope
	case key.Tenant != "" && key.Tenant != tenant && scope != scopePublish:
		return "this key is only for the tenant " + key.Tenant
	}
	return ""
}

func authorize(ctx huma.Context, next func(huma.Context)) {
	if reason := forbiddenReason(requestKey(ctx.Context()), ctx.Operation(), ctx.Param("tenant")); reason != "" {
		_, w := humago.Unwrap(ctx)
		newProblem(http.StatusForbidden, reason).write(w)
		return
	}
	next(ctx)
}
