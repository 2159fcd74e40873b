package admincli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/hookferry/hookferry/services/internal/cli/apiclient"
	"github.com/hookferry/hookferry/services/internal/control/status"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
)

const (
	watchInterval = 2 * time.Second
	clearScreen   = "\x1b[H\x1b[2J"
)

var outageCauses = map[redis.OutageCause]string{
	redis.NoAnswers:    "most working endpoints have stopped answering",
	redis.ResolverDown: "our DNS resolver does not answer",
	redis.ProxyDown:    "the egress proxy does not work",
}

// Status prints one reading. It fails if a back end is down.
func (c *Console) Status(ctx context.Context) error {
	raw, err := apiclient.Get[json.RawMessage](ctx, c.API, "/v1/status")
	if err != nil {
		return err
	}
	reading, err := read[status.Status](c, raw)
	if err != nil {
		return err
	}
	if !c.JSON {
		printStatus(c.Out, reading)
	}
	var down []error
	for _, backend := range reading.Backends {
		if !backend.Up {
			down = append(down, fmt.Errorf("%s is down: %s", backend.Name, printable(backend.Error)))
		}
	}
	return errors.Join(down...)
}

// Watch prints readings until ctx ends. It outlasts an outage, but not a refused key.
func (c *Console) Watch(ctx context.Context) error {
	for ticks := time.Tick(watchInterval); ; {
		var screen bytes.Buffer
		buffered := *c
		buffered.Out = &screen
		err := buffered.Status(ctx)
		if ctx.Err() != nil {
			return nil
		}
		if refusal, ok := errors.AsType[*apiclient.Refusal](err); ok && refusal.Status < http.StatusInternalServerError {
			return err
		}
		if isTerminal(c.Out) && !c.JSON {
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

func printStatus(out io.Writer, reading status.Status) {
	fmt.Fprintf(out, "Hookferry at %s\n\n", moment(reading.At))
	if reading.Held != nil {
		for _, cause := range reading.Held.OutageCauses {
			fmt.Fprintf(out, "NETWORK OUTAGE: %s. Deliveries wait, and use no attempt.\n\n", cmp.Or(outageCauses[cause], string(cause)))
		}
	}
	var totals [][]string
	if reading.Kafka != nil {
		printGroups(out, reading.Kafka.Groups)
		totals = append(totals, []string{"Retries not yet due", number(reading.Kafka.WaitingRetries)},
			[]string{"Events in overflow", number(reading.Kafka.OverflowEvents)})
	}
	if held := reading.Held; held != nil {
		totals = append(totals,
			[]string{"Endpoints in a grace period", number(held.EndpointFailing)},
			[]string{"Endpoints held by our outage", number(held.NetworkOutage)})
	}
	stored := reading.Database
	if stored == nil {
		table(out, totals)
		return
	}
	table(out, append(totals,
		[]string{"Parked deliveries", number(stored.ParkedDeliveries)},
		[]string{"Disabled endpoints", number(stored.DisabledEndpoints) + " of " + number(stored.Endpoints)},
		[]string{"Dead letters", fmt.Sprintf("%s (%s in the last hour)", number(stored.DeadLetters), number(stored.DeadLettersLastHour))},
		[]string{"Recoveries running", number(stored.RunningRecoveries)},
		[]string{"Repairs running", number(stored.RunningRepairs)},
	))
	if len(stored.LargestBacklogs) == 0 {
		return
	}
	rows := [][]string{{"LARGEST BACKLOGS", "TENANT", "PARKED", "OLDEST", "REASON"}}
	for _, b := range stored.LargestBacklogs {
		age := reading.At.Sub(b.Since).Round(time.Second)
		rows = append(rows, []string{b.EndpointID, b.Tenant, number(b.Count), age.String(), string(b.Reason)})
	}
	fmt.Fprintln(out)
	table(out, rows)
}

func printGroups(out io.Writer, groups []status.ConsumerGroup) {
	rows := [][]string{{"SERVICE", "MEMBERS", "PARTITIONS", "LAG", "BEHIND", "NOTE"}}
	for _, g := range groups {
		behind := time.Duration(g.LagSeconds * float64(time.Second)).Round(100 * time.Millisecond)
		rows = append(rows, []string{g.Service, number(len(g.Members)), number(g.Partitions), number(g.Lag), behind.String(), noteOn(g)})
		for _, member := range g.Members {
			if len(g.Members) > 1 {
				rows = append(rows, []string{"  " + member.Host, " ", number(member.Partitions), number(member.Lag), " ", " "})
			}
		}
	}
	table(out, rows)
	fmt.Fprintln(out)
}

func noteOn(g status.ConsumerGroup) string {
	switch {
	case g.BehindRetention > 0:
		return number(g.BehindRetention) + " offsets lost to retention"
	case g.Needless():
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
