package topics

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
)

// A managed Kafka caps some settings and forbids others. Each provider words its refusal differently, so dry runs find out
// what it takes.

// isRefusal reports whether the cluster might accept the same request with other settings.
func isRefusal(err error) bool {
	return errors.Is(err, kerr.PolicyViolation) || errors.Is(err, kerr.InvalidConfig) || errors.Is(err, kerr.InvalidRequest)
}

// negotiate returns the settings nearest to the topic's that the cluster accepts. It fails if such a topic would be unfit
// for use. refusal is the cluster's response to the topic's own settings.
func (c creator) negotiate(ctx context.Context, topic Topic, refusal error) (Settings, error) {
	names := slices.Sorted(maps.Keys(topic.Settings))
	// A policy that requires some setting refuses a topic that has none.
	starts := []Settings{{}}
	for _, name := range names {
		start := maps.Clone(topic.Settings)
		delete(start, name)
		starts = append(starts, start)
	}
	accepted, effective, err := c.firstAccepted(ctx, topic, starts)
	switch {
	case isRefusal(err) && err.Error() != refusal.Error():
		// The cause is something else, such as a quota, which the first refusal may hide.
		return nil, fmt.Errorf("%w; and with no settings: %w", refusal, err)
	case err != nil:
		return nil, err
	}

	refusals := map[string]error{}
	for _, name := range names {
		var offers []Settings
		for _, value := range c.layout.choices(topic, name) {
			offer := maps.Clone(accepted)
			offer[name], offers = value, append(offers, offer)
		}
		switch better, itsEffect, err := c.firstAccepted(ctx, topic, offers); {
		case err == nil:
			accepted, effective = better, itsEffect
		case isRefusal(err):
			refusals[name] = err
		default:
			return nil, err
		}
	}
	for _, shortfall := range c.layout.Shortfalls(topic, effective) {
		if refused := refusals[shortfall.Setting]; refused != nil && shortfall.unfit() {
			return nil, fmt.Errorf("the cluster refuses %s=%s, and without it %s; %s: %w", shortfall.Setting, shortfall.Want, shortfall.Risk, shortfall.remedy(), refused)
		}
	}
	return accepted, nil
}

// firstAccepted returns the refusal of the first offer if all are refused.
func (c creator) firstAccepted(ctx context.Context, topic Topic, offers []Settings) (accepted, effective Settings, refusal error) {
	for _, offer := range offers {
		effective, err := c.validate(ctx, topic, offer)
		if !isRefusal(err) {
			return offer, effective, err
		}
		refusal = cmp.Or(refusal, err)
	}
	return nil, nil, refusal
}

// choices lists the values of a setting that the topic can work with, the best first.
func (l Layout) choices(topic Topic, setting string) []string {
	values := []string{topic.Settings[setting]}
	wanted, _ := topic.Settings.Number(setting)
	offer := func(value, least int64) {
		if least <= value && value < wanted {
			values, wanted = append(values, strconv.FormatInt(value, 10)), value
		}
	}
	switch least := int64(l.MinBatchBytes()); setting {
	case SizeSetting:
		for size := int64(64 << 20); size > least; size /= 2 {
			offer(size, least)
		}
		offer(least, least)
	case RetentionSetting:
		for _, days := range []time.Duration{30, 14, 7, 3, 1} {
			offer((days * 24 * time.Hour).Milliseconds(), topic.Delay.Milliseconds()+1)
		}
	}
	return values
}

// unfit reports whether a topic is better not created than created with this shortfall. Producers' timestamps do harm only
// if a clock is wrong.
func (s Shortfall) unfit() bool { return s.Severe && s.Setting != TimestampSetting }

func (s Shortfall) remedy() string {
	if s.Setting == SizeSetting {
		return "set --kafka-max-request-bytes to the cluster's limit, and lower --max-event-bytes"
	}
	return "have the cluster allow it, or accept the risk by creating the topics yourself"
}
