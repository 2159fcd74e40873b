package console

import (
	"context"
	"sync"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/control/diagnosis"
	"github.com/hookferry/hookferry/services/internal/web"
)

const (
	// worstRows is how many endpoints and tenants a page lists of those with problems.
	worstRows = 5
	// partTimeout keeps a backend that hangs from holding up the finding that says so.
	partTimeout = 2 * time.Second
)

var overviewRoutes = []route{
	{"GET /{$}", control.ScopeRead, showOverview},
	{"GET /problems", control.ScopeRead, listProblems},
}

type overviewPage struct {
	Layout
	Report   control.Report
	Findings []findingView
	Pipeline pipeline
	// HasCharts is false if the delivery log did not answer.
	Charts    web.Charts
	HasCharts bool
	// Worst and Tenants have the first few of those that need attention, and Others counts the problems that do not.
	Worst                              problemTable
	Tenants                            []tenantProblemRow
	EndpointCount, TenantCount, Others int64
}

func (p overviewPage) Tone() string { return severityTones[p.Report.Severity] }

func showOverview(req *request) (err error) {
	page := overviewPage{Layout: req.layout("Overview", "overview")}
	var reads sync.WaitGroup
	reads.Go(func() { page.Charts, page.HasCharts = req.trafficCharts() })
	reads.Go(func() { page.Report, err = req.Control.Overview.Diagnose(req.ctx) })
	if reads.Wait(); err != nil {
		return err
	}
	for _, f := range page.Report.Findings {
		page.Findings = append(page.Findings, viewFinding(f, page.Layout))
	}
	page.Pipeline = newPipeline(page.Report)

	urgent := diagnosis.Filter{NeedsAttention: true}.Select(page.Report.Endpoints.Problems)
	tenants := diagnosis.ByTenant(urgent)
	page.EndpointCount, page.TenantCount = int64(len(urgent)), int64(len(tenants))
	page.Others = int64(len(page.Report.Endpoints.Problems) - len(urgent))
	page.Worst = req.problemTable(req.describe(urgent[:min(worstRows, len(urgent))]))
	page.Tenants = tenantProblemRows(tenants[:min(worstRows, len(tenants))], diagnosis.Filter{NeedsAttention: true})
	return req.show("overview", page)
}

// trafficCharts drops the error, because a backend that is down is one of the page's findings.
func (req *request) trafficCharts() (_ web.Charts, answered bool) {
	ctx, cancel := context.WithTimeout(req.ctx, partTimeout)
	defer cancel()
	charts, err := web.NewCharts(req.r.URL.Query(), func(span time.Duration, starts []time.Time) ([]control.Period, error) {
		return req.Control.Overview.History(ctx, span, starts)
	})
	return charts, err == nil
}

// describe falls back on the endpoints' ids if the database has just gone down.
func (req *request) describe(problems []diagnosis.Problem) []control.EndpointProblem {
	ctx, cancel := context.WithTimeout(req.ctx, partTimeout)
	defer cancel()
	described, err := req.Control.Overview.Describe(ctx, problems)
	if err != nil {
		described = nil
		for _, p := range problems {
			described = append(described, control.EndpointProblem{Problem: p})
		}
	}
	return described
}
