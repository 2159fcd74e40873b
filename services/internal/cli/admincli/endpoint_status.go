package admincli

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize/english"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/internal/cli/apiclient"
)

// Enable enables an endpoint, and says what it has missed.
func (c *Client) Enable(ctx context.Context, t Target) error {
	before, e, err := c.setStatus(ctx, t, "enable")
	if err != nil {
		return err
	}
	if before.Status == "disabled" {
		fmt.Fprintf(c.advice(), "Enabled %s. It had been disabled since %s (%s).\n", e, formatTime(before.DisabledAt), before.DisabledReason)
	} else {
		fmt.Fprintf(c.advice(), "%s was not disabled. Its failure count is now 0.\n", e)
	}
	if e.Status == "paused" {
		fmt.Fprintf(c.advice(), "It is still paused, so its deliveries wait. Send them with: hookferry resume %s\n", e.arguments)
	}
	missed, err := apiclient.Get[client.Missed](ctx, c.API, e.path()+"/missed")
	switch {
	case err != nil:
		// The endpoint is enabled, so the command has not failed.
		fmt.Fprintf(c.Err, "Cannot count what it missed: %s\nTry: hookferry recover %s --since=30d --dry-run\n", printable(err.Error()), e.arguments)
	case missed.Since.IsZero():
		fmt.Fprintln(c.advice(), "The delivery log has no event that it missed.")
	default:
		since := formatTime(missed.Since)
		fmt.Fprintf(c.advice(), "It has missed %s since %s. Enabling does not send what was missed, but this does:\n\n  hookferry recover %s --since=%[2]s\n",
			describeMissed(missed), since, e.arguments)
	}
	return nil
}

func describeMissed(missed client.Missed) string {
	switch {
	case missed.Count == 0:
		return "events"
	case missed.More:
		return "at least " + countOf(missed.Count, "event")
	}
	return countOf(missed.Count, "event")
}

// Pause makes an endpoint's deliveries wait.
func (c *Client) Pause(ctx context.Context, t Target) error {
	before, e, err := c.setStatus(ctx, t, "pause")
	if err != nil {
		return err
	}
	if before.PausedAt.IsZero() {
		fmt.Fprintf(c.advice(), "Paused %s.\n", e)
	} else {
		fmt.Fprintf(c.advice(), "%s has been paused since %s.\n", e, formatTime(e.PausedAt))
	}
	if !c.printIfDisabled(e) {
		fmt.Fprintf(c.advice(), "Its deliveries wait, for up to the server's --max-parked-age. Send them with: hookferry resume %s\n", e.arguments)
	}
	return nil
}

// Resume sends the deliveries that waited during a pause.
func (c *Client) Resume(ctx context.Context, t Target) error {
	before, e, err := c.setStatus(ctx, t, "resume")
	if err != nil {
		return err
	}
	if before.PausedAt.IsZero() {
		fmt.Fprintf(c.advice(), "%s was not paused.\n", e)
	} else {
		fmt.Fprintf(c.advice(), "Resumed %s, which had %s waiting.\n", e, countOf(before.Backlog.Count, "delivery"))
	}
	c.printIfDisabled(e)
	return nil
}

func (c *Client) printIfDisabled(e targetEndpoint) (disabled bool) {
	if disabled = e.Status == "disabled"; disabled {
		fmt.Fprintf(c.advice(), "It is disabled (%s), and gets no events until: hookferry enable %s\n", e.DisabledReason, e.arguments)
	}
	return disabled
}

// setStatus returns the endpoint as it was before the action, and after it.
func (c *Client) setStatus(ctx context.Context, t Target, action string) (before, after targetEndpoint, err error) {
	if before, err = c.lookUpEndpoint(ctx, t); err != nil {
		return before, after, err
	}
	raw, err := postAction(ctx, c, before.path()+"/"+action, struct{}{})
	if err != nil {
		return before, after, err
	}
	after = before
	after.Endpoint, err = decode[client.Endpoint](c, raw)
	return before, after, err
}

func countOf(n int64, noun string) string {
	return formatCount(n) + " " + english.PluralWord(int(n), noun, "")
}
