package api

import (
	"slices"
	"strings"
	"unicode"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
)

const noticesPath = "/v1/notices"

// noticeResources are the parts of a tenant's routes that notices have too.
var noticeResources = []string{"endpoints", "deliveries", "recoveries"}

// withNoticeRoute returns op and, if notices have that route too, the same operation under noticesPath.
func withNoticeRoute(op huma.Operation) []huma.Operation {
	rest, inTenant := strings.CutPrefix(op.Path, tenantPath+"/")
	resource, _, _ := strings.Cut(rest, "/")
	// Notices have no partner for a suspension to restrain, and no payload versions.
	if !inTenant || !slices.Contains(noticeResources, resource) || strings.HasSuffix(rest, "/suspend") || strings.HasSuffix(rest, versionChangesPath) {
		return []huma.Operation{op}
	}
	forNotices, noun := op, strings.IndexFunc(op.OperationID, unicode.IsUpper)
	forNotices.Path, forNotices.Tags = noticesPath+"/"+rest, []string{"Notices"}
	forNotices.OperationID = op.OperationID[:noun] + "Notice" + op.OperationID[noun:]
	return []huma.Operation{op, forNotices}
}

func isNoticeRoute(op *huma.Operation) bool { return strings.HasPrefix(op.Path, noticesPath+"/") }

// openNotices supplies the tenant that a notice route's path lacks. It must run after authorize, which then sees a route without a
// tenant and so refuses every key that has one.
func openNotices(ctx huma.Context, next func(huma.Context)) {
	if isNoticeRoute(ctx.Operation()) {
		r, _ := humago.Unwrap(ctx)
		r.SetPathValue("tenant", notice.Tenant)
		ctx = huma.WithContext(ctx, control.ForNotices(ctx.Context()))
	}
	next(ctx)
}

// hideNoticeTenant removes from the document the parameter that openNotices supplies.
func hideNoticeTenant(_ *huma.OpenAPI, op *huma.Operation) {
	if isNoticeRoute(op) {
		op.Parameters = slices.DeleteFunc(op.Parameters, func(p *huma.Param) bool { return p.In == "path" && p.Name == "tenant" })
	}
}
