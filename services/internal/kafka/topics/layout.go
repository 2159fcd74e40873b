package topics

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/profile"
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

// Kafka's names for the settings that matter to Hookferry.
const (
	CleanupSetting        = "cleanup.policy"
	InSyncSetting         = "min.insync.replicas"
	RetentionSetting      = "retention.ms"
	RetentionBytesSetting = "retention.bytes"
	SizeSetting           = "max.message.bytes"
	TimestampSetting      = "message.timestamp.type"
)

// Layout decides which topics exist and how they are configured.
type Layout struct {
	Prefix     Prefix
	Partitions int32
	// Replicas is the replication factor. 0 means three, or as many as there are brokers.
	Replicas int
	Profiles *profile.Set
	// Sources are other systems' topics that fan-out also reads. Hookferry never creates or changes them.
	Sources []string
	// MaxEventBytes is the limit on one event.
	MaxEventBytes int
	// Embedded turns retention off, because the embedded broker's loses records.
	Embedded bool

	// fixedLimits are the size limits of topics that Hookferry may not change.
	fixedLimits map[string]int
}

// Topic is one topic with its Kafka settings.
type Topic struct {
	Name     string
	Settings map[string]string
	// Delay is how long records wait in a delay topic.
	Delay time.Duration
}

// MaxDeadBytes is the dead topic's batch size limit. It is the highest of all topics, because a record that arrived
// compressed can be many times the limit of the events topic.
func (l Layout) MaxDeadBytes() int { return l.MaxBatchBytes(l.Prefix.Dead()) }

// MaxBatchBytes is the topic's batch size limit.
func (l Layout) MaxBatchBytes(topic string) int {
	size := l.MinBatchBytes()
	if topic == l.Prefix.Dead() {
		size *= 8
	}
	return min(size, cmp.Or(l.fixedLimits[topic], size))
}

// MinBatchBytes is the batch size that every topic must accept. The events topic gets the overhead too, so that an event
// slightly over the limit is accepted, and becomes a dead letter that names the limit.
func (l Layout) MinBatchBytes() int { return l.MaxEventBytes + recordOverhead }

// Topics lists every topic that the services need.
func (l Layout) Topics() []Topic {
	events := l.topic(l.Prefix.Events(), retention)
	// Ids and creation times derive from this timestamp, so producers must not set it.
	events.Settings[TimestampSetting] = "LogAppendTime"

	all := []Topic{
		events,
		l.topic(l.Prefix.Overflow(), retention),
		l.topic(l.Prefix.Deliveries(), retention),
		l.topic(l.Prefix.Log(), logRetention),
		l.topic(l.Prefix.Dead(), logRetention),
	}
	for _, p := range l.Profiles.All() {
		for i, delay := range p.RetryDelays {
			name := l.Prefix.Retry(i+2, delay)
			if !slices.ContainsFunc(all, func(t Topic) bool { return t.Name == name }) {
				topic := l.topic(name, delay+retention)
				topic.Delay = delay
				all = append(all, topic)
			}
		}
	}
	return all
}

func (l Layout) topic(name string, keep time.Duration) Topic {
	settings := map[string]string{
		CleanupSetting:   "delete",
		SizeSetting:      strconv.Itoa(l.MaxBatchBytes(name)),
		RetentionSetting: strconv.FormatInt(keep.Milliseconds(), 10),
		// A broker-wide size limit would drop records that are still waiting.
		RetentionBytesSetting: "-1",
	}
	if l.Embedded {
		settings[RetentionSetting] = "-1"
		settings["segment.bytes"] = strconv.Itoa(embeddedSegmentBytes)
	}
	return Topic{Name: name, Settings: settings}
}

// FormatRetention formats a duration in days and a remainder: 7d, or 7d+5m.
func FormatRetention(keep time.Duration) string {
	const day = 24 * time.Hour
	days := strconv.Itoa(int(keep/day)) + "d"
	switch {
	case keep < day:
		return profile.FormatDelay(keep)
	case keep%day == 0:
		return days
	}
	return days + "+" + profile.FormatDelay(keep%day)
}
