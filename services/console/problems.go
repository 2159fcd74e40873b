package console

import (
	"net/url"
	"strings"

	"github.com/hookferry/hookferry/services/internal/control/diagnosis"
	"github.com/hookferry/hookferry/services/internal/web"
)

type problemsPage struct {
	Layout
	Filter        diagnosis.Filter
	Kinds, Faults []web.Choice
	Mistakes      web.Mistakes
	// ByTenant says whether the list is Tenants or Endpoints.
	ByTenant   bool
	Endpoints  problemTable
	Tenants    []tenantProblemRow
	Total      int64
	Incomplete bool
	Pager      web.Pager
}

func (p problemsPage) Filtered() bool        { return p.Filter != diagnosis.Filter{} }
func (p problemsPage) EndpointsHref() string { return problemsHref(p.Filter) }

func (p problemsPage) TenantsHref() string {
	query := problemsQuery(p.Filter)
	query.Set("by", "tenant")
	return withQuery(base+"/problems", query)
}

func listProblems(req *request) error {
	filter := diagnosis.Filter{
		Tenant: strings.TrimSpace(req.query("tenant")), Kind: diagnosis.Kind(req.query("kind")), Fault: diagnosis.Fault(req.query("fault")),
		NeedsAttention: req.query("attention") != "",
	}
	page := problemsPage{Layout: req.layout("Problems", "problems"), Filter: filter, ByTenant: req.query("by") == "tenant", Mistakes: web.Mistakes{}}
	for _, kind := range diagnosis.Kinds {
		page.Kinds = append(page.Kinds, web.Choice{Value: string(kind), Label: kindNames[kind], Chosen: kind == filter.Kind})
	}
	for _, fault := range diagnosis.ProblemFaults {
		page.Faults = append(page.Faults, web.Choice{Value: string(fault), Label: faultNames[fault], Chosen: fault == filter.Fault})
	}
	// Only the tenant is typed, so any other mistake is in the address.
	if err := req.readProblems(&page); !page.Mistakes.Take(err) || err != nil && page.Mistakes.At("tenant") == nil {
		return err
	}
	return req.show("problems", page)
}

func (req *request) readProblems(page *problemsPage) error {
	if page.ByTenant {
		list, err := req.Control.Overview.ProblemsByTenant(req.ctx, page.Filter, req.page())
		page.Tenants, page.Total, page.Incomplete, page.Pager = tenantProblemRows(list.Items, page.Filter), int64(list.Total), list.Incomplete, req.pager(list.Next)
		return err
	}
	list, err := req.Control.Overview.Problems(req.ctx, page.Filter, req.page())
	page.Endpoints, page.Total, page.Incomplete, page.Pager = req.problemTable(list.Items), int64(list.Total), list.Incomplete, req.pager(list.Next)
	return err
}

func problemsHref(filter diagnosis.Filter) string {
	return withQuery(base+"/problems", problemsQuery(filter))
}

func problemsQuery(filter diagnosis.Filter) url.Values {
	query := url.Values{"tenant": {filter.Tenant}, "kind": {string(filter.Kind)}, "fault": {string(filter.Fault)}}
	if filter.NeedsAttention {
		query.Set("attention", "on")
	}
	return query
}
