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

// scopeOf is the scope, beside admin, that allows an operation.
func scopeOf(op *huma.Operation) string {
	switch {
	case isPublishing(op.Method, op.Path):
		return scopePublish
	case op.Method == http.MethodGet && !strings.HasSuffix(op.Path, "/secret") && !strings.HasPrefix(op.Path, keysPath):
		return scopeRead
	}
	return scopeAdmin
}

// refusal is empty if the key allows the operation on the path's tenant. An event's tenant is checked once it is read.
func refusal(key controldb.APIKey, op *huma.Operation, tenant string) string {
	scope := scopeOf(op)
	switch {
	case !slices.Contains(key.Scopes, scope) && !slices.Contains(key.Scopes, scopeAdmin):
		return "this key lacks the scope " + scope
	case key.Tenant != "" && key.Tenant != tenant && scope != scopePublish:
		return "this key is only for the tenant " + key.Tenant
	}
	return ""
}

func authorize(ctx huma.Context, next func(huma.Context)) {
	if reason := refusal(keyOf(ctx.Context()), ctx.Operation(), ctx.Param("tenant")); reason != "" {
		_, w := humago.Unwrap(ctx)
		newProblem(http.StatusForbidden, reason).write(w)
		return
	}
	next(ctx)
}
