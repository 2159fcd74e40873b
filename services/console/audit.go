package console

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/web"
)

var auditRoutes = []route{{"GET /audit", control.ScopeRead, listAudit}}

type auditPage struct {
	Layout
	Filter   controldb.AuditFilter
	Entries  []auditRow
	Mistakes web.Mistakes
	Pager    web.Pager
}

func (p auditPage) Filtered() bool { return p.Filter != controldb.AuditFilter{} }

func listAudit(req *request) error {
	page := auditPage{Layout: req.layout("Audit trail", "audit"), Mistakes: web.Mistakes{}, Filter: controldb.AuditFilter{
		Tenant: strings.TrimSpace(req.query("tenant")), ActorID: strings.TrimSpace(req.query("actor_id")), ActorName: strings.TrimSpace(req.query("actor_name")),
	}}
	list, err := req.Control.Audit.List(req.ctx, page.Filter, req.page())
	if !page.Mistakes.Take(err) {
		return err
	} else if err != nil {
		return req.render(http.StatusUnprocessableEntity, "audit", page)
	}
	for _, entry := range list.Items {
		page.Entries = append(page.Entries, auditRow{entry})
	}
	page.Pager = req.pager(list.Next)
	return req.show("audit", page)
}

type auditRow struct{ controldb.AuditEntry }

func (r auditRow) At() time.Time {
	at, _ := ids.Audit.Time(r.ID)
	return at
}

// What falls back on the action's own name, which a newer release may have written.
func (r auditRow) What() string { return cmp.Or(auditActions[r.Action], r.Action) }

// ActorKind is empty for a job, whose name says what it is.
func (r auditRow) ActorKind() string {
	switch id := r.Actor.ID; {
	case id == control.RootKey.ID:
		return "Root key"
	case ids.Key.Valid(id):
		return "API key"
	case ids.Link.Valid(id):
		return "In the portal"
	case control.IsPerson(id):
		return "Single sign-on"
	}
	return ""
}

// ShowsTarget is false if the target is only the actor or the tenant again.
func (r auditRow) ShowsTarget() bool {
	return !strings.HasPrefix(r.Action, "console.") && (r.Target != r.Tenant || r.targetsEvent())
}

// targetsEvent is true if the target is an event's id, which a producer chose and which may look like any other.
func (r auditRow) targetsEvent() bool {
	return r.Action == "payload.remove" || r.Action == "event.copy"
}

func (r auditRow) ForNotices() bool { return r.Tenant == notice.Tenant }

// TargetHref leads to the target's page. A key and a link have none, so theirs leads to what they did.
func (r auditRow) TargetHref() string {
	switch {
	case r.targetsEvent():
		return base + "/search?q=" + url.QueryEscape(r.Target)
	case strings.HasPrefix(r.Action, "dead_letter."):
		return base + "/dead-letters/" + r.Target
	case ids.Key.Valid(r.Target), ids.Link.Valid(r.Target):
		return base + "/audit?actor_id=" + r.Target
	case ids.Repair.Valid(r.Target):
		return base + "/repairs/" + r.Target
	case r.Action == "endpoint.delete":
		return ""
	case ids.Endpoint.Valid(r.Target):
		return base + "/tenants/" + r.Tenant + "/endpoints/" + r.Target
	case ids.Delivery.Valid(r.Target):
		return base + "/tenants/" + r.Tenant + "/deliveries/" + r.Target
	}
	return ""
}
