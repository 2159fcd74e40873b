package console

import (
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/control/diagnosis"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/web"
)

var tenantRoutes = []route{
	{"GET /tenants", control.ScopeRead, listTenants},
	ofTenant("GET ", control.ScopeRead, showTenant),
	ofTenant("GET /deliveries", control.ScopeRead, listTenantDeliveries),
	{"POST /tenants/{tenant}/portal", control.ScopeSupport, createPortalLink},
}

// ofTenant is a route below a tenant's page. Staff see all tenants, so it also serves the operator's own endpoints for notices.
func ofTenant(pattern string, scope control.Scope, handle func(*request) error) route {
	return route{strings.Replace(pattern, " ", " /tenants/{tenant}", 1), scope, func(req *request) error {
		req.ctx = control.ForNotices(req.ctx)
		return handle(req)
	}}
}

func (req *request) viewer(tenant string) web.Viewer {
	rights := web.ReadOnly
	if req.visitor.May(control.ScopeAdmin) {
		rights = web.FullRights
	} else if req.visitor.May(control.ScopeSupport) {
		rights = web.SupportRights
	}
	return web.Viewer{Control: req.Control, Audience: web.Staff, Rights: rights, Tenant: tenant, Base: base + tenantPath(tenant), URL: req.r.URL}
}

type tenantsPage struct {
	Layout
	Tenants []controldb.Tenant
	Pager   web.Pager
}

func listTenants(req *request) error {
	list, err := req.Control.Tenants.List(req.ctx, req.page())
	if err != nil {
		return err
	}
	return req.show("tenants", tenantsPage{req.layout("Tenants", "tenants"), list.Items, req.pager(list.Next)})
}

// TenantLayout is the data that all of a tenant's pages share.
type TenantLayout struct {
	Layout
	Tenant, Href, Tab string
}

// IsOperator reports whether these are the operator's own endpoints, which have no portal.
func (l TenantLayout) IsOperator() bool { return l.Tenant == notice.Tenant }

func (l TenantLayout) Name() string {
	if l.IsOperator() {
		return "Our endpoints for notices"
	}
	return l.Tenant
}

func (req *request) tenantLayout(tab string) TenantLayout {
	layout := TenantLayout{Tenant: req.tenant(), Href: base + tenantPath(req.tenant()), Tab: tab}
	layout.Layout = req.layout(layout.Name(), "tenants")
	return layout
}

type tenantPage struct {
	TenantLayout
	Endpoints []web.EndpointView
	Pager     web.Pager
	// Problems are shown only if the endpoints do not fit on the page, where each shows its health.
	Problems     problemTable
	ProblemCount int64
}

func showTenant(req *request) error {
	list, err := req.Control.Endpoints.List(req.ctx, req.tenant(), req.page())
	if err != nil {
		return err
	}
	page := tenantPage{TenantLayout: req.tenantLayout("endpoints"), Pager: req.pager(list.Next)}
	var reads errgroup.Group
	reads.Go(func() (err error) {
		page.Endpoints, err = req.viewer(req.tenant()).Endpoints(req.ctx, list.Items...)
		return err
	})
	if list.Next != "" && page.Pager.Newest == "" && !page.IsOperator() {
		reads.Go(func() error { return req.addProblems(&page) })
	}
	if err := reads.Wait(); err != nil {
		return err
	}
	return req.show("tenant", page)
}

func (req *request) addProblems(page *tenantPage) error {
	found, err := req.Control.Overview.Problems(req.ctx, diagnosis.Filter{Tenant: page.Tenant}, storage.Page{Limit: worstRows})
	page.Problems, page.ProblemCount = req.problemTable(found.Items), int64(found.Total)
	return err
}

type tenantDeliveriesPage struct {
	TenantLayout
	Deliveries web.DeliveryList
}

func listTenantDeliveries(req *request) error {
	list, err := req.viewer(req.tenant()).Deliveries(req.ctx, nil)
	if err != nil {
		return err
	}
	return req.render(list.Status(), "tenant_deliveries", tenantDeliveriesPage{req.tenantLayout("deliveries"), list})
}
