package admincli

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/internal/cli/apiclient"
)

const (
	repairsPath    = "/v1/repairs"
	followInterval = 250 * time.Millisecond
	// followTimeout is how long Follow keeps polling an API that is unavailable, as during a restart.
	followTimeout = time.Minute
)

// wording has, for each kind of repair, the noun that it counts, what it does to them, and why it skips one.
var wording = map[string]struct{ noun, done, skipped string }{
	"enable":    {"endpoint", "enabled, with recoveries that hookferry status counts", "someone had switched them meanwhile"},
	"cancel":    {"delivery", "cancelled", ""},
	"republish": {"dead letter", "published again", "their payload was removed, they are too large, or they have no topic to go back to"},
	"rebuild":   {"log record", "projected again", "Kafka had deleted them meanwhile"},
	"requeue":   {"overdue delivery", "put back in the queue", "their payload was removed, so they ended as cancelled"},
}

// Repair starts a job and follows it until it ends. The job keeps running if ctx ends first.
func (c *Client) Repair(ctx context.Context, options client.RepairOptions) error {
	job, err := apiclient.Post[client.Repair](ctx, c.API, repairsPath, options)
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
		var job client.Repair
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
		case job.Status == "running":
			progress.show(job)
		default:
			progress.clear()
			return c.printResult(raw)
		}
	}
}

func (c *Client) printResult(raw json.RawMessage) error {
	job, err := decode[client.Repair](c, raw)
	words := wording[job.Kind]
	switch {
	case err != nil:
		return err
	case job.Status != "completed":
		return fmt.Errorf("the repair was stopped after %s", countOf(job.Done, words.noun))
	case c.JSON:
	case job.DryRun:
		fmt.Fprintf(c.Out, "Dry run: %s would be %s.\n", countOf(*job.Total, words.noun), words.done)
	default:
		fmt.Fprintf(c.Out, "%s %s %s.\n", countOf(job.Done, words.noun), english.PluralWord(int(job.Done), "was", "were"), words.done)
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
	job, err := decode[client.Repair](c, raw)
	if err == nil {
		c.showRepairs([]client.Repair{job})
	}
	return err
}

// Repairs lists the jobs.
func (c *Client) Repairs(ctx context.Context, limit int) error {
	jobs, err := list[client.Repair](ctx, c, repairsPath, url.Values{}, limit)
	if err == nil {
		c.showRepairs(jobs)
	}
	return err
}

func (c *Client) showRepairs(jobs []client.Repair) {
	printItems(c, jobs, []string{"REPAIR", "KIND", "STARTED AT", "BY", "STATUS", "DONE", "TOTAL", "NOTE"}, func(job client.Repair) []string {
		kind, total := job.Kind, ""
		if job.DryRun {
			kind += " (dry run)"
		}
		if job.Total != nil {
			total = formatCount(*job.Total)
		}
		return []string{job.ID, kind, formatTime(job.CreatedAt), job.StartedBy, job.Status, formatCount(job.Done), total, job.Note}
	})
}
