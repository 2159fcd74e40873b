package console

import (
	"cmp"
	"strings"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/control/diagnosis"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/web"
)

var kindNames = map[diagnosis.Kind]string{
	diagnosis.Disabled: "Disabled", diagnosis.Failing: "Failing", diagnosis.Held: "Held",
	diagnosis.ExpressionError: "Not sent", diagnosis.BackedUp: "Backed up", diagnosis.Paused: "Paused",
}

// problemTable is the data of the template "problem-table".
type problemTable struct {
	Rows []problemRow
	// NeedsSupport is set if a row's action is left out, because the visitor may only read.
	NeedsSupport bool
}

type problemRow struct {
	control.EndpointProblem
	// Action is what the link to its page is for.
	Action string
}

func (req *request) problemTable(problems []control.EndpointProblem) (table problemTable) {
	for _, p := range problems {
		action, changes := problemAction(p.Problem)
		if changes && !req.visitor.May(control.ScopeSupport) {
			action, table.NeedsSupport = "Open", true
		}
		table.Rows = append(table.Rows, problemRow{p, action})
	}
	return table
}

// problemAction leads to the endpoint's page, which shows what enabling or resuming would send before it does.
func problemAction(p diagnosis.Problem) (text string, changes bool) {
	switch {
	case p.Kind == diagnosis.Disabled:
		return "Enable…", true
	case p.Kind == diagnosis.Paused:
		return "Resume…", true
	case p.Reason == diagnosis.Reason(health.WaitOrder):
		return "See the keys", false
	case p.Kind == diagnosis.BackedUp, p.Kind == diagnosis.Held && p.Fault == diagnosis.Ours:
		return "Open", false
	}
	return "See the error", false
}

func (r problemRow) Name() string {
	return cmp.Or(strings.TrimSpace(r.Description), r.Destination, r.EndpointID)
}
func (r problemRow) Href() string       { return base + endpointPath(r.Tenant, r.EndpointID) }
func (r problemRow) TenantHref() string { return base + tenantPath(r.Tenant) }
func (r problemRow) Badge() web.Badge   { return problemBadge(r.Problem) }
func (r problemRow) Whose() string      { return faultNames[r.Fault] }

// SinceIsLatest reports whether Since is the latest error, and not the first.
func (r problemRow) SinceIsLatest() bool { return r.Kind == diagnosis.ExpressionError }

func problemBadge(p diagnosis.Problem) web.Badge {
	switch name := kindNames[p.Kind]; {
	case !p.NeedsAttention:
		return web.Idle(name)
	case p.Kind == diagnosis.Disabled, p.Fault == diagnosis.Ours:
		return web.Bad(name)
	default:
		return web.Warn(name)
	}
}

type tenantProblemRow struct {
	diagnosis.TenantProblems
	Href, ListHref string
	Badge          web.Badge
}

// tenantProblemRows links each tenant to those of its problems that the filter selects.
func tenantProblemRows(tenants []diagnosis.TenantProblems, filter diagnosis.Filter) (rows []tenantProblemRow) {
	for _, t := range tenants {
		filter.Tenant = t.Worst.Tenant
		rows = append(rows, tenantProblemRow{t, base + tenantPath(t.Worst.Tenant), problemsHref(filter), problemBadge(t.Worst)})
	}
	return rows
}
