package console

import (
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/web"
)

var repairRoutes = []route{
	{"GET /repairs", control.ScopeRead, listRepairs},
	{"GET /repairs/new", control.ScopeRead, showRepairForm},
	{"POST /repairs", control.ScopeAdmin, startDryRun},
	{"GET /repairs/{id}", control.ScopeRead, showRepair},
	{"POST /repairs/{id}/confirm", control.ScopeAdmin, confirmRepair},
	{"POST /repairs/{id}/cancel", control.ScopeAdmin, stopRepair},
}

// repairView is a job with the words of its kind.
type repairView struct {
	*controldb.Repair
	Words repairKind
}

func viewRepair(job *controldb.Repair) repairView {
	words, _ := findRepairKind(job.Kind)
	return repairView{job, words}
}

func (r repairView) Running() bool   { return r.Status == controldb.JobRunning }
func (r repairView) Completed() bool { return r.Status == controldb.JobCompleted }
func (r repairView) Counted() bool   { return r.Total != controldb.Uncounted }
func (r repairView) Handled() int64  { return r.Done + r.Skipped }

// HasUntil is false for the kinds whose Until is only the job's start.
func (r repairView) HasUntil() bool { return slices.Contains(control.RepairFields(r.Kind), "until") }

// FormHref leaves out an Until that nobody chose, so that the next dry run also counts what has come since.
func (r repairView) FormHref() string {
	asked := r.RepairRequest
	if asked.Until.Equal(r.CreatedAt()) {
		asked.Until = time.Time{}
	}
	return repairFormHref(asked)
}

func (r repairView) Badge() web.Badge {
	switch {
	case r.Running() && r.DryRun:
		return web.Idle("Dry run, counting")
	case r.Running():
		return web.Warn("Running")
	case r.DryRun && r.Completed():
		return web.Idle("Dry run")
	case r.DryRun:
		return web.Idle("Dry run, stopped")
	case r.Completed():
		return web.Good("Completed")
	}
	return web.Bad("Stopped")
}

type repairsPage struct {
	Layout
	Kinds []repairKind
	Jobs  []repairView
	Pager web.Pager
}

func listRepairs(req *request) error {
	jobs, err := req.Control.Repairs.List(req.ctx, req.page())
	if err != nil {
		return err
	}
	page := repairsPage{Layout: req.layout("Repairs", "repairs"), Kinds: repairKinds, Pager: req.pager(jobs.Next)}
	for _, job := range jobs.Items {
		// A repair links to its dry run.
		if !slices.ContainsFunc(jobs.Items, func(other *controldb.Repair) bool { return other.DryRunID == job.ID }) {
			page.Jobs = append(page.Jobs, viewRepair(job))
		}
	}
	return req.show("repairs", page)
}

type repairPage struct {
	Layout
	Job repairView
	// Confirmation is the repair that has confirmed this dry run.
	Confirmation *controldb.Repair
	Confirmable  bool
	Sample       sampleView
}

func showRepair(req *request) error {
	job, err := req.Control.Repairs.Get(req.ctx, req.id())
	if err != nil {
		return err
	}
	page := repairPage{Job: viewRepair(job)}
	page.Layout = req.layout(page.Job.Words.Title, "repairs")
	if job.DryRun {
		if page.Confirmation, err = req.Control.Repairs.Confirmation(req.ctx, job); err != nil {
			return err
		}
		page.Confirmable = page.Confirmation == nil && control.CheckConfirmable(job) == nil
	}
	// No index finds a reason's text.
	if page.Confirmable && job.Kind == controldb.RepairRepublish && job.Reason == "" {
		if page.Sample.Sample, err = req.Control.DeadLetters.Sample(req.ctx, job.DeadLetters()); err != nil {
			return err
		}
	}
	return req.show("repair", page)
}

func confirmRepair(req *request) error {
	return req.goToRepair(req.Control.Repairs.Confirm(req.ctx, req.id()))
}

func stopRepair(req *request) error {
	return req.goToRepair(req.Control.Repairs.Cancel(req.ctx, req.id()))
}

func (req *request) goToRepair(job *controldb.Repair, err error) error {
	if err != nil {
		return err
	}
	return req.redirect(repairPath(job.ID))
}
