package topics

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"

	"github.com/hookferry/hookferry/services/internal/profile"
)

const (
	// retention is how far a consumer may fall behind without losing records.
	retention = 7 * 24 * time.Hour
	// logRetention is how far back the projection can be rebuilt.
	logRetention = 30 * 24 * time.Hour
	// recordOverhead is room beside an event for ids, an attempt, or a list of deliveries.
	recordOverhead = 1 << 20
	// embeddedSegmentBytes is small because the embedded broker frees disk by whole segments.
	embeddedSegmentBytes = 4 << 20
)

// Layout is what decides which topics exist and how they are set up.
type Layout struct {
	Prefix     Prefix
	Partitions int32
	Profiles   *profile.Set
	// Sources are others' topics that fan-out reads too. Hookferry never creates or changes them.
	Sources []string
	// MaxEventBytes is the limit on one event.
	MaxEventBytes int
	// Embedded turns retention off, because the embedded broker's loses records.
	Embedded bool
}

// Topic is one topic with its Kafka settings.
type Topic struct {
	Name     string
	Settings map[string]string
}

// MaxDeadBytes is the size of the largest batch that the dead topic takes. It is
// the largest of all topics, because a record that came in compressed can be
// many times the limit of the events topic.
func (l Layout) MaxDeadBytes() int { return 8 * (l.MaxEventBytes + recordOverhead) }

// MaxBatchBytes is the size of the largest batch that topic takes.
func (l Layout) MaxBatchBytes(topic string) int {
	if topic == l.Prefix.Dead() {
		return l.MaxDeadBytes()
	}
	// The events topic has the overhead too, so that an event somewhat over the
	// limit becomes a dead letter that names the limit.
	return l.MaxEventBytes + recordOverhead
}

// Topics lists every topic that the services need.
func (l Layout) Topics() []Topic {
	events := l.topic(l.Prefix.Events(), retention)
	// Ids and creation times derive from this timestamp, so producers must not set it.
	events.Settings[timestampSetting] = "LogAppendTime"

	all := []Topic{
		events,
		l.topic(l.Prefix.Deliveries(), retention),
		l.topic(l.Prefix.Log(), logRetention),
		l.topic(l.Prefix.Dead(), logRetention),
	}
	for _, p := range l.Profiles.All() {
		for i, delay := range p.RetryDelays {
			name := l.Prefix.Retry(i+2, delay)
			if !slices.ContainsFunc(all, func(t Topic) bool { return t.Name == name }) {
				all = append(all, l.topic(name, delay+retention))
			}
		}
	}
	return all
}

func (l Layout) topic(name string, keep time.Duration) Topic {
	settings := map[string]string{
		"cleanup.policy": "delete",
		sizeSetting:      strconv.Itoa(l.MaxBatchBytes(name)),
		"retention.ms":   strconv.FormatInt(keep.Milliseconds(), 10),
		// A broker-wide size limit would drop records that are still waiting.
		"retention.bytes": "-1",
	}
	if l.Embedded {
		settings["retention.ms"] = "-1"
		settings["segment.bytes"] = strconv.Itoa(embeddedSegmentBytes)
	}
	return Topic{Name: name, Settings: settings}
}

// Create makes the topics that are missing, and leaves the others as they are.
// Many processes may call it at once.
func (l Layout) Create(ctx context.Context, admin *kadm.Client) error {
	cluster, err := admin.Metadata(ctx)
	if err != nil {
		return fmt.Errorf("list topics: %w", err)
	}
	replicas := min(len(cluster.Brokers), 3)
	for _, topic := range l.Topics() {
		if cluster.Topics.Has(topic.Name) {
			continue
		}
		// With three replicas, two in sync lose nothing and let one broker be down.
		configs := map[string]*string{"min.insync.replicas": new(strconv.Itoa(max(replicas-1, 1)))}
		for key, value := range topic.Settings {
			configs[key] = &value
		}
		_, err := admin.CreateTopic(ctx, l.Partitions, int16(replicas), configs, topic.Name)
		if err != nil && !errors.Is(err, kerr.TopicAlreadyExists) {
			return fmt.Errorf("create topic %s: %w", topic.Name, err)
		}
	}
	return nil
}
