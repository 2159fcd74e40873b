package topics_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

const prefix = topics.Prefix("hookferry")

func TestTheRetryPatternMatchesOnlyItsOwnDelayTopics(t *testing.T) {
	dotted := topics.Prefix("eu.hooks")
	for _, delay := range []time.Duration{500 * time.Millisecond, 80 * time.Second, 5 * time.Minute, 24 * time.Hour} {
		assert.Regexp(t, dotted.RetryPattern(), dotted.Retry(10, delay))
	}
	for _, other := range []string{"eu-hooks.retry.2.10s", "old.eu.hooks.retry.2.10s", "eu.hooks.retry.2.10s.copy", "eu.hooks.deliveries"} {
		assert.NotRegexp(t, dotted.RetryPattern(), other)
	}
}

func TestEachTopicHasItsReader(t *testing.T) {
	for topic, want := range map[string]string{
		"hookferry.events":      "hookferry.fanout",
		"hookferry.deliveries":  "hookferry.sender",
		"hookferry.retry.2.10s": "hookferry.retrier",
		"hookferry.log":         "hookferry.projector",
		"hookferry.overflow":    "hookferry.fanout",
		"hookferry.dead":        "hookferry.projector",
		"other.events":          "",
	} {
		group, ok := prefix.Reader(topic)
		assert.Equal(t, want, group, topic)
		assert.Equal(t, want != "", ok, topic)
	}
}
