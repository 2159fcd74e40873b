package admincli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/hookferry/hookferry/services/internal/control/diagnosis"
	"github.com/hookferry/hookferry/services/internal/control/status"
	"github.com/hookferry/hookferry/services/internal/platform/terminal"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

const (
	watchInterval = 2 * time.Second
	clearScreen   = "\x1b[H\x1b[2J"
)

var outageCauses = map[redis.OutageCause]string{
	redis.NoResponses:  "most working endpoints have stopped answering",
	redis.ResolverDown: "our DNS resolver does not answer",
	redis.ProxyDown:    "the egress proxy does not work",
}

// Status prints the status once. It fails if a backend is down.
func (c *Client) Status(ctx context.Context) error {
	snapshot, err := get[status.Status](ctx, c, "/v1/status")
	if err != nil {
		return err
	}
	if !c.JSON {
		printStatus(c.Out, snapshot)
	}
	var down []error
	for _, backend := range snapshot.Backends {
		if !backend.Up {
			down = append(down, fmt.Errorf("%s is down: %s", backend.Name, printable(backend.Error)))
		}
	}
	return errors.Join(down...)
}

// Watch prints the status repeatedly until ctx ends. It continues through an outage, but stops if the API rejects the request.
func (c *Client) Watch(ctx context.Context) error {
	for ticks := time.Tick(watchInterval); ; {
		var screen bytes.Buffer
		buffered := *c
		buffered.Out = &screen
		err := buffered.Status(ctx)
		if ctx.Err() != nil {
			return nil
		}
		if isRejected(err) {
			return err
		}
		if terminal.Is(c.Out) && !c.JSON {
			fmt.Fprint(c.Out, clearScreen)
		} else if !c.JSON {
			screen.WriteByte('\n')
		}
		fmt.Fprint(c.Out, &screen)
		if err != nil {
			fmt.Fprintln(c.Err, err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
		}
	}
}

func printStatus(out io.Writer, snapshot status.Status) {
	fmt.Fprintf(out, "Hookferry at %s\n\n", formatTime(snapshot.At))
	if snapshot.Held != nil {
		for _, cause := range snapshot.Held.OutageCauses {
			fmt.Fprintf(out, "NETWORK OUTAGE: %s. Deliveries wait, and use no attempt.\n\n", cmp.Or(outageCauses[cause], string(cause)))
		}
		if held := snapshot.Held.InternalError; held > 0 {
			fmt.Fprintf(out, "INTERNAL ERROR: see the senders' logs. Deliveries wait, and use no attempt. Endpoints held: %s.\n\n", formatCount(held))
		}
		if held := snapshot.Held.ShortOfSlots; held > 0 {
			fmt.Fprintf(out, "SHORT OF SLOTS: a sender has as many requests in flight as it may. %s Endpoints that wait: %s.\n\n",
				diagnosis.SlotsRemedy, formatCount(held))
		}
	}
	if snapshot.Database != nil {
		printWaitingSources(out, snapshot.Database.WaitingSources)
	}
	var totals [][]string
	if snapshot.Kafka != nil {
		printGroups(out, snapshot.Kafka.Groups)
		totals = append(totals, []string{"Retries not yet due", formatCount(snapshot.Kafka.WaitingRetries)},
			[]string{"Events in overflow", formatCount(snapshot.Kafka.OverflowEvents)})
	}
	if held := snapshot.Held; held != nil {
		totals = append(totals,
			[]string{"Endpoints in a grace period", formatCount(held.EndpointFailing)},
			[]string{"Endpoints held by our outage", formatCount(held.NetworkOutage)})
	}
	stored := snapshot.Database
	if stored == nil {
		printTable(out, totals)
		return
	}
	totals = append(totals, []string{"Parked deliveries", formatCount(stored.ParkedDeliveries)})
	if stored.QueuedInOrder+stored.QueuedForPull > 0 {
		totals = append(totals, []string{"Queued deliveries", formatCount(stored.QueuedInOrder) + " in order, " + formatCount(stored.QueuedForPull) + " for pull"})
	}
	printTable(out, append(totals,
		[]string{"Disabled endpoints", formatCount(stored.DisabledEndpoints) + " of " + formatCount(stored.Endpoints)},
		[]string{"Dead letters", fmt.Sprintf("%s (%s in the last hour)", formatCount(stored.DeadLetters), formatCount(stored.DeadLettersLastHour))},
		[]string{"Recoveries running", formatCount(stored.RunningRecoveries)},
		[]string{"Repairs running", formatCount(stored.RunningRepairs)},
	))
	if len(stored.LargestBacklogs) == 0 {
		return
	}
	rows := [][]string{{"LARGEST BACKLOGS", "TENANT", "PARKED", "OLDEST", "REASON"}}
	for _, b := range stored.LargestBacklogs {
		age := snapshot.At.Sub(b.Since).Round(time.Second)
		rows = append(rows, []string{b.EndpointID, b.Tenant, formatCount(b.Count), age.String(), string(b.Reason)})
	}
	fmt.Fprintln(out)
	printTable(out, rows)
}

func printWaitingSources(out io.Writer, sources []status.WaitingSource) {
	for _, s := range sources {
		headline := "SOURCE NOT READ"
		if s.Reason == controldb.SourceWaitingForRegistry {
			headline = "SOURCE WAITS FOR THE SCHEMA REGISTRY"
		}
		fmt.Fprintf(out, "%s: %s, since %s: %s\n\n", headline, printable(s.Source), formatTime(s.Since), printable(s.Cause))
	}
}

func printGroups(out io.Writer, groups []status.ConsumerGroup) {
	rows := [][]string{{"SERVICE", "MEMBERS", "PARTITIONS", "LAG", "BEHIND", "NOTE"}}
	for _, g := range groups {
		behind := time.Duration(g.LagSeconds * float64(time.Second)).Round(100 * time.Millisecond)
		rows = append(rows, []string{g.Service, formatCount(len(g.Members)), formatCount(g.Partitions), formatCount(g.Lag), behind.String(), groupNote(g)})
		for _, member := range g.Members {
			if len(g.Members) > 1 {
				rows = append(rows, []string{"  " + member.Host, " ", formatCount(member.Partitions), formatCount(member.Lag), " ", " "})
			}
		}
	}
	printTable(out, rows)
	fmt.Fprintln(out)
}

func groupNote(g status.ConsumerGroup) string {
	switch {
	case g.BehindRetention > 0:
		return formatCount(g.BehindRetention) + " offsets lost to retention"
	case g.Unused():
		return "nothing to read"
	case len(g.Members) == 0:
		return "not running"
	case g.Rebalancing:
		return "rebalancing"
	case len(g.Members) > g.Partitions:
		return "more members than partitions"
	}
	return " "
}
