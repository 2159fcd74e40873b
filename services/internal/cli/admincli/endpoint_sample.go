package admincli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/client"
)

// longestProfileTimeout is how long the API may wait for an endpoint before it answers a test.
const longestProfileTimeout = 10 * time.Minute

// Test sends a sample event to an endpoint, and shows the response. It fails unless the sample arrives. A pull endpoint's consumer has
// the time of wait to acknowledge it.
func (c *Client) Test(ctx context.Context, t Target, eventType string, wait time.Duration) error {
	e, err := c.lookUpEndpoint(ctx, t)
	if err != nil {
		return err
	}
	test, sender := &sentDelivery{}, *c
	sender.API = c.API.WaitingLonger(longestProfileTimeout)
	if test.raw, err = postAction(ctx, &sender, e.path()+"/test", client.TestOptions{EventType: eventType}); err != nil {
		return err
	}
	if err := json.Unmarshal(test.raw, &test.Delivery); err != nil {
		return err
	}
	// A consumer's first attempt is that it fetches the sample, and the second wait is for its acknowledgement.
	for deadline := time.Now().Add(wait); test.Status == "pending" && ctx.Err() == nil && time.Now().Before(deadline); {
		c.awaitAttempts(ctx, []*sentDelivery{test}, time.Until(deadline))
	}
	if c.JSON {
		fmt.Fprintf(c.Out, "%s\n", test.raw)
	} else {
		fmt.Fprintf(c.Out, "Test %s, of the type %s\nTo   %s: %s\n", test.ID, printable(test.EventType), e, printable(describeDelivery(e.Endpoint)))
		printResponse(c.Out, test.LastAttempt)
	}
	switch test.Status {
	case "delivered":
		fmt.Fprintln(c.advice(), "\nThe test arrived.")
		if !c.printIfDisabled(e) && e.Status == "paused" {
			fmt.Fprintf(c.advice(), "The endpoint is paused, so its deliveries wait. Send them with: hookferry resume %s\n", e.arguments)
		}
		return nil
	case "pending":
		return errors.New("no consumer has acknowledged the test; it stays in the endpoint's queue, so ask the partner whether their consumer runs")
	}
	return errors.New("the test failed: " + printable(cmp.Or(lastResult(test.Delivery), test.Reason)))
}

// printResponse indents the partner's text, so that it cannot pass for the command's own.
func printResponse(out io.Writer, attempt *client.Attempt) {
	if attempt == nil || attempt.Response == nil {
		return
	}
	response := attempt.Response
	fmt.Fprintf(out, "\n%s, after %s ms\n", statusLine(response), formatCount(attempt.DurationMS))
	for _, name := range slices.Sorted(maps.Keys(response.Headers)) {
		fmt.Fprintf(out, "  %s\n", printable(name+": "+response.Headers[name]))
	}
	if response.Body != "" {
		fmt.Fprintln(out)
	}
	for line := range strings.Lines(response.Body) {
		fmt.Fprintf(out, "  %s\n", printable(strings.TrimRight(line, "\r\n")))
	}
	if response.Truncated {
		fmt.Fprintln(out, "(The rest of the body was not kept.)")
	}
}
