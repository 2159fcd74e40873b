package admincli

import (
	"encoding/json"
	"fmt"

	"github.com/hookferry/hookferry/pkg/client"
)

// printRecovery shows how a recovery ended. It fails unless the job completed and no replay has failed.
func (c *Client) printRecovery(e targetEndpoint, raw json.RawMessage) error {
	job, err := decode[client.Recovery](c, raw)
	if err != nil {
		return err
	}
	switch {
	case job.DryRun:
		fmt.Fprintf(c.advice(), "Dry run: %s would be replayed to %s.\n", countOf(job.Total, "event"), e)
		return nil
	case job.Status == "completed" && job.Replayed == 0:
		fmt.Fprintf(c.advice(), "Nothing to replay: %s has no missed event from %s to %s.\n", e, formatTime(job.Since), formatTime(job.Until))
	default:
		fmt.Fprintf(c.advice(), "Replayed %s to %s%s.\n", countOf(job.Replayed, "event"), e, describeOutcome(job))
	}
	if job.Waiting > 0 {
		fmt.Fprintf(c.advice(), "%s Look again with: hookferry recover %s --follow\n", whyReplaysWait(e), e.arguments)
	} else if job.AwaitingRetry > 0 {
		fmt.Fprintf(c.advice(), "Apart from that, the endpoint has %s waiting for a retry.\n", countOf(job.AwaitingRetry, "delivery"))
	}
	switch {
	case job.Status == "cancelled":
		return fmt.Errorf("the recovery was cancelled after %s of %s", formatCount(job.Replayed), countOf(job.Total, "event"))
	case job.Reason == "endpoint_deleted":
		return fmt.Errorf("the recovery stopped, because the endpoint %s was deleted", e.ID)
	case job.Status == "stopped":
		return fmt.Errorf("the recovery stopped, because the endpoint was disabled; once hookferry test %s works, enable it and recover again", e.arguments)
	case job.Failed > 0:
		return fmt.Errorf("%s failed; once hookferry test %s works, recover again", countOf(job.Failed, "replay"), e.arguments)
	}
	return nil
}

// describeOutcome is empty if the API could not count the replays in time.
func describeOutcome(job client.Recovery) string {
	if job.Arrived+job.Failed+job.Waiting == 0 {
		return ""
	}
	return fmt.Sprintf(": %s arrived, %s failed, %s waiting", formatCount(job.Arrived), formatCount(job.Failed), formatCount(job.Waiting))
}

func whyReplaysWait(e targetEndpoint) string {
	switch {
	case e.Status == "paused":
		return "The endpoint is paused, so the replays wait for hookferry resume."
	case e.Kind == "pull":
		return "The replays wait until the partner's consumer fetches them."
	}
	return "Those that wait are queued, or will be retried."
}
