package admincli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/internal/cli/apiclient"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

// sentDelivery is a replay or a test, as the API last showed it.
type sentDelivery struct {
	client.Delivery
	raw json.RawMessage
	// asked is the delivery that the user named.
	asked string
}

// Replay replays each delivery, and waits for the first attempts. It goes on after an id that cannot be replayed. It fails if there was
// one, or if a replay has failed for good.
func (c *Client) Replay(ctx context.Context, typed []string, tenant string, wait time.Duration) error {
	deliveryIDs, err := parseDeliveryIDs(typed)
	if err != nil {
		return err
	}
	var replays []*sentDelivery
	var problems []error
	for i, id := range deliveryIDs {
		replay, err := c.replayOne(ctx, Target{ID: id, Tenant: tenant})
		if err == nil {
			replays = append(replays, replay)
			continue
		}
		problems = append(problems, fmt.Errorf("%s: %w", id, err))
		if rest := deliveryIDs[i+1:]; len(rest) > 0 && !errors.Is(err, errNoDelivery) && !hasStatus(err, http.StatusConflict) {
			problems = append(problems, errors.New("these were not replayed: "+strings.Join(rest, " ")))
			break
		}
	}
	c.awaitAttempts(ctx, replays, wait)
	c.printReplays(replays)
	c.namePausedEndpoints(ctx, replays, tenant)
	for _, replay := range replays {
		if replay.Status == "failed" || replay.Status == "skipped" {
			problems = append(problems, fmt.Errorf("%s: the replay did not arrive (%s)", replay.asked, replay.Reason))
		}
	}
	return errors.Join(problems...)
}

// parseDeliveryIDs checks all before anything is sent, and drops repeats, which would arrive twice.
func parseDeliveryIDs(typed []string) (deliveryIDs []string, _ error) {
	for text := range strings.FieldsSeq(strings.ReplaceAll(strings.Join(typed, " "), ",", " ")) {
		id, err := parseID(text, ids.Delivery)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(deliveryIDs, func(earlier string) bool { return strings.EqualFold(earlier, id) }) {
			deliveryIDs = append(deliveryIDs, id)
		}
	}
	if len(deliveryIDs) == 0 {
		return nil, errors.New("give at least one delivery's id")
	}
	return deliveryIDs, nil
}

func (c *Client) replayOne(ctx context.Context, t Target) (*sentDelivery, error) {
	original, err := c.lookUpDelivery(ctx, t)
	if err != nil {
		return nil, err
	}
	replay := &sentDelivery{asked: original.ID}
	if replay.raw, err = postAction(ctx, c, deliveryPath(original)+"/replay", struct{}{}); err != nil {
		return nil, c.withEnableCommand(ctx, err, Target{ID: original.EndpointID, Tenant: t.Tenant})
	}
	return replay, json.Unmarshal(replay.raw, &replay.Delivery)
}

// withEnableCommand adds the remedy to a conflict that comes from a disabled endpoint.
func (c *Client) withEnableCommand(ctx context.Context, err error, t Target) error {
	if hasStatus(err, http.StatusConflict) {
		if e, _ := c.lookUpEndpoint(ctx, t); e.Status == "disabled" {
			return fmt.Errorf("%w (hookferry enable %s)", err, e.arguments)
		}
	}
	return err
}

func deliveryPath(d client.Delivery) string { return ownerPath(d.Tenant) + "/deliveries/" + d.ID }

// awaitAttempts updates each delivery until it has ended or has had one more attempt. If the wait is over or ctx ends first, the
// deliveries stay as they were last seen.
func (c *Client) awaitAttempts(ctx context.Context, deliveries []*sentDelivery, wait time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	open := slices.DeleteFunc(slices.Clone(deliveries), func(d *sentDelivery) bool { return d.Status != "pending" })
	for len(open) > 0 && background.Sleep(ctx, followInterval) {
		open = slices.DeleteFunc(open, func(d *sentDelivery) bool {
			var now client.Delivery
			raw, err := apiclient.Get[json.RawMessage](ctx, c.API, deliveryPath(d.Delivery))
			if err != nil || json.Unmarshal(raw, &now) != nil || now.Status == "pending" && now.AttemptCount <= d.AttemptCount {
				return false
			}
			d.Delivery, d.raw = now, raw
			return true
		})
	}
}

func (c *Client) printReplays(replays []*sentDelivery) {
	if len(replays) == 0 {
		return
	}
	if c.JSON {
		for _, replay := range replays {
			fmt.Fprintf(c.Out, "%s\n", replay.raw)
		}
	}
	printItems(c, replays, []string{"DELIVERY", "TENANT", "EVENT", "REPLAY", "STATUS", "LAST ATTEMPT"}, func(d *sentDelivery) []string {
		replayID := d.ID
		if d.ID == d.asked {
			replayID = "(none: it was pending)"
		}
		return []string{d.asked, d.Tenant, d.EventID, replayID, d.Status, lastResult(d.Delivery)}
	})
	if slices.ContainsFunc(replays, func(d *sentDelivery) bool { return d.Status == "pending" }) {
		fmt.Fprintln(c.Err, "What is pending needs no further replay: it is queued, or will be retried. Look again with hookferry search and its id.")
	}
}

// namePausedEndpoints explains the replays that stay pending until someone acts.
func (c *Client) namePausedEndpoints(ctx context.Context, replays []*sentDelivery, tenant string) {
	asked := map[string]bool{}
	for _, d := range replays {
		if d.Status != "pending" || asked[d.EndpointID] {
			continue
		}
		asked[d.EndpointID] = true
		if e, _ := c.lookUpEndpoint(ctx, Target{ID: d.EndpointID, Tenant: tenant}); e.Status == "paused" {
			fmt.Fprintf(c.Err, "%s is paused, so its deliveries wait. Send them with: hookferry resume %s\n", e, e.arguments)
		}
	}
}

// lastResult is empty before the first attempt.
func lastResult(d client.Delivery) string {
	last := cmp.Or(d.LastAttempt, &client.Attempt{})
	if problem := cmp.Or(d.Error, last.Error); problem != "" || last.Response == nil {
		return problem
	}
	return statusLine(last.Response)
}

func statusLine(response *client.Response) string {
	return strings.TrimSpace(fmt.Sprint(response.Status, " ", http.StatusText(response.Status)))
}
