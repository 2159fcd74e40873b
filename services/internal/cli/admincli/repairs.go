package admincli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/hookferry/hookferry/services/internal/cli/apiclient"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	repairsPath    = "/v1/repairs"
	followInterval = 250 * time.Millisecond
	// followPatience is how long the API may be away, as in a restart, before following ends.
	followPatience = time.Minute
)

type repair struct {
	ID string `json:"id"`
	controldb.RepairRequest
	Status    controldb.JobStatus `json:"status"`
	Note      string              `json:"note"`
	Total     *int64              `json:"total"`
	Done      int64               `json:"done"`
	Skipped   int64               `json:"skipped"`
	CreatedAt time.Time           `json:"created_at"`
}

// wording has what each kind counts, what it does to them, and why it passes one over.
var wording = map[controldb.RepairKind]struct{ thing, done, skipped string }{
	controldb.RepairEnable:    {"endpoint", "enabled, with recoveries that hookferry status counts", "someone had switched them meanwhile"},
	controldb.RepairCancel:    {"waiting delivery", "cancelled", ""},
	controldb.RepairRepublish: {"dead letter", "published again", "too large, or without a topic to go back to"},
	controldb.RepairRebuild:   {"log record", "projected again", ""},
	controldb.RepairRequeue:   {"overdue delivery", "put back in the queue", ""},
}

func (r repair) count(things int64) string {
	return english.Plural(int(things), wording[r.Kind].thing, "")
}

// Repair starts a job and follows it to its end. The job goes on if ctx ends first.
func (c *Console) Repair(ctx context.Context, request controldb.RepairRequest) error {
	job, err := apiclient.Post[repair](ctx, c.API, repairsPath, request)
	if err != nil {
		return err
	}
	return c.Follow(ctx, job.ID)
}

// Follow shows a job's progress until it has ended. It fails unless the job completes.
func (c *Console) Follow(ctx context.Context, id string) error {
	progress := &progress{out: c.Err}
	defer progress.clear()
	for ticks, heardAt := time.Tick(followInterval), time.Now(); ; <-ticks {
		raw, err := apiclient.Get[json.RawMessage](ctx, c.API, repairsPath+"/"+url.PathEscape(id))
		var job repair
		if err == nil {
			heardAt, err = time.Now(), json.Unmarshal(raw, &job)
		}
		refusal, refused := errors.AsType[*apiclient.Refusal](err)
		switch {
		case refused && refusal.Status < http.StatusInternalServerError:
			return err
		case ctx.Err() != nil, time.Since(heardAt) > followPatience:
			return fmt.Errorf("the repair goes on: follow it with hookferry repair follow %s, or end it with hookferry repair stop %[1]s", id)
		case err != nil:
			progress.say(err.Error())
		case job.Status == controldb.JobRunning:
			progress.show(job)
		default:
			progress.clear()
			return c.conclude(raw)
		}
	}
}

func (c *Console) conclude(raw json.RawMessage) error {
	job, err := read[repair](c, raw)
	words := wording[job.Kind]
	switch {
	case err != nil:
		return err
	case job.Status != controldb.JobCompleted:
		return fmt.Errorf("the repair was stopped after %s", job.count(job.Done))
	case c.JSON:
	case job.DryRun:
		fmt.Fprintf(c.Out, "Dry run: %s would be %s.\n", job.count(*job.Total), words.done)
	default:
		fmt.Fprintf(c.Out, "%s %s %s.\n", job.count(job.Done), english.PluralWord(int(job.Done), "was", "were"), words.done)
		if job.Skipped > 0 {
			fmt.Fprintf(c.Out, "Passed over %s: %s.\n", number(job.Skipped), words.skipped)
		}
	}
	return nil
}

// StopRepair ends a job. What it has done stays done.
func (c *Console) StopRepair(ctx context.Context, id string) error {
	raw, err := apiclient.Post[json.RawMessage](ctx, c.API, repairsPath+"/"+url.PathEscape(id)+"/cancel", struct{}{})
	if err != nil {
		return err
	}
	job, err := read[repair](c, raw)
	if err == nil {
		c.showRepairs([]repair{job})
	}
	return err
}

// Repairs lists the jobs.
func (c *Console) Repairs(ctx context.Context, limit int) error {
	jobs, err := list[repair](ctx, c, repairsPath, url.Values{}, limit)
	if err == nil {
		c.showRepairs(jobs)
	}
	return err
}

func (c *Console) showRepairs(jobs []repair) {
	show(c, jobs, []string{"REPAIR", "KIND", "STARTED AT", "STATUS", "DONE", "TOTAL", "NOTE"}, func(job repair) []string {
		kind, total := string(job.Kind), ""
		if job.DryRun {
			kind += " (dry run)"
		}
		if job.Total != nil {
			total = number(*job.Total)
		}
		return []string{job.ID, kind, moment(job.CreatedAt), string(job.Status), number(job.Done), total, job.Note}
	})
}
