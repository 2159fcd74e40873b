package projector

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/platform/background"
)

// payloadInterval is how often payloads are expired. A short retention is applied as promptly.
func (c Config) payloadInterval() time.Duration {
	interval := time.Minute
	for _, keep := range append(slices.Collect(maps.Values(c.Payloads.ByType)), c.Payloads.Default) {
		if keep > 0 {
			interval = min(interval, keep)
		}
	}
	return interval
}

func (c Config) expirePayloads(ctx context.Context) error {
	return c.Store.ExpirePayloads(ctx, time.Now(), c.Payloads)
}

func (c Config) warnOfLongTypes() {
	for _, eventType := range slices.Sorted(maps.Keys(c.Payloads.ByType)) {
		if keep := c.Payloads.ByType[eventType]; keep > c.Retention {
			c.Log.Warn("an event type's retention is longer than --log-retention, which removes its payloads sooner",
				"type", eventType, "retention", keep.String(), "log_retention", c.Retention.String())
		}
	}
}

func (c Config) sweepRemovals(ctx context.Context) error {
	return c.Store.SweepRemovals(ctx, time.Now())
}

func (c Config) expireRemovals(ctx context.Context) error {
	oldest, err := c.Kafka.OldestLogRecord(ctx, time.Now())
	if err != nil {
		return err
	}
	return c.Store.Removals.Expire(ctx, oldest)
}

// limitTopics makes the log and dead topics follow the payload retention. Only the projector does that, because a replica of another
// service may not have been given the flag. A refusal is no failure of the task: trying again cannot help.
func (c Config) limitTopics(ctx context.Context) error {
	const catchUpPause = 2 * time.Second
	isBehind := func(topic kafka.LongRetention) bool { return errors.Is(topic.Cause, kafka.ErrProjectorBehind) }
	for {
		left, err := c.Kafka.LimitOwnPayloadRetention(ctx, c.AltersTopics)
		if slices.ContainsFunc(left, isBehind) && background.Sleep(ctx, catchUpPause) {
			continue
		}
		if err != nil || ctx.Err() != nil {
			return err
		}
		for _, topic := range left {
			c.Log.Warn("a topic keeps payloads for longer than --payload-retention", "topic", topic.Topic, "cause", topic.Cause, "fix", topic.Fix)
		}
		return nil
	}
}
