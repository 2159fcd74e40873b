package provision

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"

	"github.com/hookferry/hookferry/services/internal/kafka"
)

// applyTimeout bounds all of Apply. Topics are created one by one.
const applyTimeout = 2 * time.Minute

// Apply creates and reconciles the topics as serve does at startup, and prints what it did.
func Apply(ctx context.Context, cluster kafka.Cluster, out io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, applyTimeout)
	defer cancel()
	client, err := cluster.NewClient()
	if err != nil {
		return err
	}
	defer client.Close()
	before, err := cluster.Describe(ctx, client)
	if err != nil {
		return err
	}
	admin := kadm.NewClient(client)
	layout := cluster.WithPreviousEventLimit(ctx, admin)
	if err := layout.Create(ctx, client); err != nil {
		return err
	}
	for _, topic := range layout.Topics() {
		state := "exists "
		if before[topic.Name].Err != nil {
			state = "created"
		}
		fmt.Fprintln(out, state, topic.Name)
	}
	after, err := layout.DescribeCreated(ctx, client)
	if err != nil {
		return err
	}
	err = layout.Reconcile(ctx, admin, after)
	for _, risk := range cluster.Risks(ctx, client, after) {
		fmt.Fprintf(out, "warning %s: %s\n", risk.Text, strings.Join(risk.Topics, ", "))
	}
	left, limitErr := cluster.LimitPayloadRetention(ctx, client, true)
	for _, topic := range left {
		fmt.Fprintf(out, "warning %s keeps payloads for longer than --payload-retention (%v): %s\n", topic.Topic, topic.Cause, topic.Fix)
	}
	if err := cmp.Or(err, limitErr); err != nil {
		return fmt.Errorf("correct the topics' settings: %w", err)
	}
	return nil
}
