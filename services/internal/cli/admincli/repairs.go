package admincli

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/hookferry/hookferry/services/internal/cli/apiclient"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	repairsPath    = "/v1/repairs"
	followInterval = 250 * time.Millisecond
	// followTimeout is how long Follow keeps polling an API that is unavailable, as during a restart.
	followTimeout = time.Minute
)

type repair struct {
	ID string `json:"id"`
	controldb.RepairRequest
	Status    controldb.JobStatus `json:"status"`
	Note      string              `json:"note"`
	Total     *int64              `json:"total"`
	Done      int64               `json:"done"`
	Skipped   int64               `json:"skipped"`
	StartedBy string              `json:"started_by"`
	CreatedAt time.Time           `json:"created_at"`
}

// wording has, for each kind of repair, the noun that it counts, what it does to them, and why it skips one.
var wording = map[controldb.RepairKind]struct{ noun, done, skipped string }{
	controldb.RepairEnable:    {"endpoint", "enabled, with recoveries that hookferry status counts", "someone had switched them meanwhile"},
	controldb.RepairCancel:    {"delivery", "cancelled", ""},
	controldb.RepairRepublish: {"dead letter", "published again", "their payload was removed, they are too large, or they have no topic to go back to"},
	controldb.RepairRebuild:   {"log record", "projected again", "Kafka had deleted them meanwhile"},
	controldb.RepairRequeue:   {"overdue delivery", "put back in the queue", "their payload was removed, so they ended as cancelled"},
}

func (r repair) count(n int64) string {
	return english.Plural(int(n), wording[r.Kind].noun, "")
}

// Repair starts a job and follows it until it ends. The job keeps running if ctx ends first.
func (c *Client) Repair(ctx context.Context, request controldb.RepairRequest) error {
	job, err := apiclient.Post[repair](ctx, c.API, repairsPath, request)
	if err != nil {
		return err
	}
	return c.Follow(ctx, job.ID)
}

// Follow shows a job's progress until it has ended. It fails unless the job completes.
func (c *Client) Follow(ctx context.Context, id string) error {
	progress := &progress{out: c.Err}
	defer progress.clear()
	for ticks, lastResponse := time.Tick(followInterval), time.Now(); ; <-ticks {
		raw, err := apiclient.Get[json.RawMessage](ctx, c.API, repairsPath+"/"+url.PathEscape(id))
		var job repair
		if err == nil {
			lastResponse, err = time.Now(), json.Unmarshal(raw, &job)
		}
		switch {
		case isRejected(err):
			return err
		case ctx.Err() != nil, time.Since(lastResponse) > followTimeout:
			return fmt.Errorf("the repair goes on: follow it with hookferry repair follow %s, or end it with hookferry repair stop %[1]s", id)
		case err != nil:
			progress.print(err.Error())
		case job.Status == controldb.JobRunning:
			progress.show(job)
		default:
			progress.clear()
			return c.printResult(raw)
		}
	}
}

func (c *Client) printResult(raw json.RawMessage) error {
	job, err := decode[repair](c, raw)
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
			fmt.Fprintf(c.Out, "Passed over %s: %s.\n", formatCount(job.Skipped), words.skipped)
		}
	}
	return nil
}

// StopRepair cancels a job. Its work so far is not undone.
func (c *Client) StopRepair(ctx context.Context, id string) error {
	raw, err := apiclient.Post[json.RawMessage](ctx, c.API, repairsPath+"/"+url.PathEscape(id)+"/cancel", struct{}{})
	if err != nil {
		return err
	}
	job, err := decode[repair](c, raw)
	if err == nil {
		c.showRepairs([]repair{job})
	}
	return err
}

// Repairs lists the jobs.
func (c *Client) Repairs(ctx context.Context, limit int) error {
	jobs, err := list[repair](ctx, c, repairsPath, url.Values{}, limit)
	if err == nil {
		c.showRepairs(jobs)
	}
	return err
}

func (c *Client) showRepairs(jobs []repair) {
	printItems(c, jobs, []string{"REPAIR", "KIND", "STARTED AT", "BY", "STATUS", "DONE", "TOTAL", "NOTE"}, func(job repair) []string {
		kind, total := string(job.Kind), ""
		if job.DryRun {
			kind += " (dry run)"
		}
		if job.Total != nil {
			total = formatCount(*job.Total)
		}
		return []string{job.ID, kind, formatTime(job.CreatedAt), job.StartedBy, string(job.Status), formatCount(job.Done), total, job.Note}
	})
}
