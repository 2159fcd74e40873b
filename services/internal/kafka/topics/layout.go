package topics

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

const (
	// DefaultPartitions is the default of Layout.Partitions.
	DefaultPartitions = 6
	// overflowPartitions is how many tenants' bursts can drain side by side by default.
	overflowPartitions = 12
	// retention is how far a consumer may fall behind without losing records.
	retention = 7 * 24 * time.Hour
	// recordOverhead is room beside an event for ids, an attempt, or a list of deliveries.
	recordOverhead = 1 << 20
	// MinRecordOverhead is the least such room that a limit on requests must leave.
	MinRecordOverhead = recordOverhead / 2
	// embeddedSegmentBytes is small because the embedded broker frees disk by whole segments.
	embeddedSegmentBytes = 4 << 20
)

// Layout decides which topics exist and how they are configured.
type Layout struct {
	Prefix Prefix
	// Partitions is for the topics that every event passes. The delay topics and the dead topic get fewer.
	Partitions int32
	// Replicas is the replication factor. 0 means three, or as many brokers as the cluster is meant to have.
	Replicas int
	Profiles *profile.Set
	// OnDemand names the profiles whose delay topics are not created until a delivery needs them.
	OnDemand []string
	// Sources are other systems' topics that fan-out also reads. Hookferry never creates or changes them.
	Sources []string
	// SourcePatterns select further such topics.
	SourcePatterns []*Pattern
	// MaxEventBytes is the limit on one event.
	MaxEventBytes int
	// MaxRequestBytes, if not 0, is the cluster's limit on one request, and so on every batch.
	MaxRequestBytes int
	// PayloadRetention, if not 0, is the longest that the log and dead topics may keep a record, even if they exist already.
	PayloadRetention time.Duration
	// Embedded turns retention off, because the embedded broker's loses records.
	Embedded bool

	// fixedLimits are the topics' actual size limits.
	fixedLimits map[string]int
}

// Topic is one topic with its Kafka settings.
type Topic struct {
	Name       string
	Partitions int32
	Settings   Settings
	// Delay is how long records wait in a delay topic.
	Delay time.Duration
	// OnDemand means that only profiles in Layout.OnDemand use the topic, so it may be missing.
	OnDemand bool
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
	return min(size, cmp.Or(l.fixedLimits[topic], size), cmp.Or(l.MaxRequestBytes, size))
}

// MinBatchBytes is the batch size that every topic must accept. The events topic gets the overhead too, so that an event
// slightly over the limit is accepted, and becomes a dead letter that names the limit.
func (l Layout) MinBatchBytes() int {
	size := l.MaxEventBytes + recordOverhead
	return min(size, cmp.Or(l.MaxRequestBytes, size))
}

// Topics lists every topic that the services can need.
func (l Layout) Topics() []Topic {
	events := l.topic(l.Prefix.Events(), retention)
	// Ids and creation times derive from this timestamp, so producers must not set it.
	events.Settings[TimestampSetting] = "LogAppendTime"

	all := []Topic{
		events,
		l.overflowTopic(),
		l.topic(l.Prefix.Deliveries(), retention),
		l.withSegmentLimit(l.topic(l.Prefix.Log(), l.LogTopicRetention())),
		l.withSegmentLimit(l.quietTopic(l.Prefix.Dead(), l.LogTopicRetention())),
	}
	for _, p := range l.Profiles.All() {
		onDemand := slices.Contains(l.OnDemand, p.Name)
		for i, delay := range p.RetryDelays {
			name := l.Prefix.Retry(i+2, delay)
			if shared := slices.IndexFunc(all, func(t Topic) bool { return t.Name == name }); shared >= 0 {
				all[shared].OnDemand = all[shared].OnDemand && onDemand
				continue
			}
			topic := l.quietTopic(name, delay+retention)
			topic.Delay, topic.OnDemand = delay, onDemand
			all = append(all, topic)
		}
	}
	return all
}

// Using returns the layout in which the profile's delay topics must exist.
func (l Layout) Using(profile string) Layout {
	l.OnDemand = slices.DeleteFunc(slices.Clone(l.OnDemand), func(name string) bool { return name == profile })
	return l
}

// overflowTopic has extra partitions, because each drains one tenant's burst at a time. An operator who asks for fewer partitions
// than the default gets no more than that.
func (l Layout) overflowTopic() Topic {
	topic := l.topic(l.Prefix.Overflow(), retention)
	if l.Partitions >= DefaultPartitions {
		topic.Partitions = max(l.Partitions, overflowPartitions)
	}
	return topic
}

// quietTopic is a topic that only failures reach. It has a third of the partitions, but two if it can, so that a second replica
// of its reader has work.
func (l Layout) quietTopic(name string, keep time.Duration) Topic {
	topic := l.topic(name, keep)
	topic.Partitions = max((l.Partitions+2)/3, min(l.Partitions, 2))
	return topic
}

func (l Layout) topic(name string, keep time.Duration) Topic {
	settings := Settings{
		CleanupSetting:   "delete",
		SizeSetting:      strconv.Itoa(l.MaxBatchBytes(name)),
		RetentionSetting: millis(keep),
		// A broker-wide size limit would drop records that are still waiting.
		RetentionBytesSetting: "-1",
		// Some providers turn it on, and a replica that lacks acknowledged records could then become the leader.
		UncleanSetting: "false",
	}
	if l.Embedded {
		settings[RetentionSetting] = "-1"
		settings["segment.bytes"] = strconv.Itoa(embeddedSegmentBytes)
	}
	return Topic{Name: name, Partitions: l.Partitions, Settings: settings}
}
