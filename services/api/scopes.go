package api

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// scopeOf has the scope that opens each operation, by its id. An operation that is not listed needs admin.
var scopeOf = map[string]control.Scope{
	"publishEvent":  control.ScopePublish,
	"publishEvents": control.ScopePublish,

	"diagnoseDeadLetter":        control.ScopeRead,
	"findEndpoint":              control.ScopeRead,
	"findEvent":                 control.ScopeRead,
	"getDeadLetter":             control.ScopeRead,
	"getDelivery":               control.ScopeRead,
	"getDiagnosis":              control.ScopeRead,
	"getEndpoint":               control.ScopeRead,
	"getEventStory":             control.ScopeRead,
	"getMissed":                 control.ScopeRead,
	"getRecovery":               control.ScopeRead,
	"getRepair":                 control.ScopeRead,
	"getStatus":                 control.ScopeRead,
	"getVersionChanges":         control.ScopeRead,
	"listAllEndpoints":          control.ScopeRead,
	"listAudit":                 control.ScopeRead,
	"listDeadLetterGroups":      control.ScopeRead,
	"listDeadLetters":           control.ScopeRead,
	"listDeliveries":            control.ScopeRead,
	"listEndpointProblems":      control.ScopeRead,
	"listEndpoints":             control.ScopeRead,
	"listEventTypes":            control.ScopeRead,
	"listPayloadVersions":       control.ScopeRead,
	"listRepairs":               control.ScopeRead,
	"listTenantEventTypes":      control.ScopeRead,
	"listTenantPayloadVersions": control.ScopeRead,
	"listTenants":               control.ScopeRead,
	"listWaitingKeys":           control.ScopeRead,
	"searchDeliveries":          control.ScopeRead,

	// Package control keeps lifting a suspension, and links that are not read-only, for admin.
	"cancelRecovery":   control.ScopeSupport,
	"createPortalLink": control.ScopeSupport,
	"enableEndpoint":   control.ScopeSupport,
	"pauseEndpoint":    control.ScopeSupport,
	"recoverEndpoint":  control.ScopeSupport,
	"replayDelivery":   control.ScopeSupport,
	"resumeEndpoint":   control.ScopeSupport,
	"retryEndpoint":    control.ScopeSupport,
	"sendEvent":        control.ScopeSupport,
	"testEndpoint":     control.ScopeSupport,
}

// requiredScope gives a notice route the scope of the tenant's route that it repeats.
func requiredScope(op *huma.Operation) control.Scope {
	id := op.OperationID
	if isNoticeRoute(op) {
		id = strings.Replace(id, "Notice", "", 1)
	}
	return cmp.Or(scopeOf[id], control.ScopeAdmin)
}

// forbiddenReason says why the key may not run the operation for the tenant in the path, or returns "" if it may. An
// event's tenant is in the body, so it is checked later.
func forbiddenReason(key controldb.APIKey, op *huma.Operation, tenant string) string {
	scope := requiredScope(op)
	switch {
	case !control.Staff(key.ID, key.Name, key.Scopes).May(scope):
		return "this key lacks the scope " + scope
	case key.Tenant != "" && key.Tenant != tenant && scope != control.ScopePublish:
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
