package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// ErrProjectorBehind means that a shorter retention could delete records that the projector has not read.
var ErrProjectorBehind = errors.New("the projector has not caught up with it")

// LongRetention is a topic that keeps payloads for longer than it should.
type LongRetention struct {
	Topic string
	// Fix is the command that corrects it, and Cause why that was not done.
	Fix   string
	Cause error
}

var errNotOurTopics = errors.New("--no-create-topics leaves the topics to you")

// LimitPayloadRetention shortens the retention of the log and dead topics to PayloadRetention, and lists those that it could not or,
// without alter, did not change.
func (c Cluster) LimitPayloadRetention(ctx context.Context, client *kgo.Client, alter bool) (left []LongRetention, _ error) {
	if c.PayloadRetention == 0 || c.Embedded {
		return nil, nil
	}
	infos, err := c.Describe(ctx, client)
	if err != nil {
		return nil, err
	}
	for _, topic := range c.Prefix.PayloadTopics() {
		changes := c.PayloadRetentionChanges(topic, infos[topic].Settings)
		if len(changes) == 0 {
			continue
		}
		cause := errNotOurTopics
		if alter {
			cause = c.shorten(ctx, kadm.NewClient(client), topic, changes)
		}
		if cause != nil {
			left = append(left, LongRetention{Topic: topic, Fix: changes.AlterCommand(topic), Cause: cause})
		}
	}
	return left, nil
}

// LimitOwnPayloadRetention is LimitPayloadRetention on the writer's connection.
func (w *Writer) LimitOwnPayloadRetention(ctx context.Context, alter bool) ([]LongRetention, error) {
	return w.LimitPayloadRetention(ctx, w.client(), alter)
}

func (c Cluster) shorten(ctx context.Context, admin *kadm.Client, topic string, changes topics.Settings) (failure error) {
	// The operator may have lengthened the retention to save what a lagging projector has not read.
	const maxLag = 5 * time.Minute
	if err := c.requireProjected(ctx, admin, topic, time.Now().Add(-min(c.PayloadRetention/2, maxLag))); err != nil {
		return err
	}
	// One request for each setting, so that a refusal of one does not hold back the other.
	for _, setting := range slices.Sorted(maps.Keys(changes)) {
		if err := topics.Alter(ctx, admin, topic, setting, changes[setting]); err != nil {
			failure = cmp.Or(failure, fmt.Errorf("set %s: %w", setting, err))
		}
	}
	return failure
}

// requireProjected returns ErrProjectorBehind unless the projector has read the topic's records from before a time.
func (c Cluster) requireProjected(ctx context.Context, admin *kadm.Client, topic string, before time.Time) error {
	starts, startsErr := admin.ListStartOffsets(ctx, topic)
	recent, recentErr := admin.ListOffsetsAfterMilli(ctx, before.UnixMilli(), topic)
	commits, commitsErr := admin.FetchOffsets(ctx, c.Prefix.Group(topics.Projector))
	if errors.Is(commitsErr, kerr.GroupIDNotFound) {
		commitsErr = nil
	}
	if err := cmp.Or(startsErr, recentErr, commitsErr, starts.Error(), recent.Error()); err != nil {
		return fmt.Errorf("read the projector's offsets: %w", err)
	}
	for partition, first := range recent[topic] {
		start, _ := starts.Lookup(topic, partition)
		if commit, _ := commits.Lookup(topic, partition); max(commit.At, start.Offset) < first.Offset {
			return ErrProjectorBehind
		}
	}
	return nil
}

// OldestLogRecord is when the oldest record that a rebuild can read was written, or now if there is none.
func (w *Writer) OldestLogRecord(ctx context.Context, now time.Time) (time.Time, error) {
	firsts, err := w.Admin().ListOffsetsAfterMilli(ctx, 0, w.Prefix.PayloadTopics()...)
	if err := cmp.Or(err, firsts.Error()); err != nil {
		return time.Time{}, fmt.Errorf("find the oldest records of the log: %w", err)
	}
	oldest := now.UnixMilli()
	firsts.Each(func(first kadm.ListedOffset) {
		if first.Timestamp >= 0 {
			oldest = min(oldest, first.Timestamp)
		}
	})
	return time.UnixMilli(oldest), nil
}
