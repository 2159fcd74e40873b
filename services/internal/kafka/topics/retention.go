package topics

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
)

// LogRetention is how long new log and dead topics keep a record at most, unless the layout has a PayloadRetention.
const LogRetention = 30 * 24 * time.Hour

// SegmentSetting is how long Kafka appends to one file. It deletes a file only once the newest record in it has expired.
const SegmentSetting = "segment.ms"

// PayloadTopics are the topics that PayloadRetention applies to. The others hold only what is still to be delivered.
func (p Prefix) PayloadTopics() []string { return []string{p.Log(), p.Dead()} }

// payloadLimits splits the limit between the two settings, because a record can stay for their sum.
func (l Layout) payloadLimits() (retention, segment time.Duration) {
	limit := cmp.Or(l.PayloadRetention, LogRetention)
	share := min(limit/10, 24*time.Hour)
	// Kafka looks for expired files only every few minutes, so shorter segments would only make more files.
	return limit - share, max(share, min(limit, time.Minute))
}

// LogTopicRetention is the retention that the log and dead topics are created with.
func (l Layout) LogTopicRetention() time.Duration {
	retention, _ := l.payloadLimits()
	return min(retention, LogRetention)
}

func (l Layout) withSegmentLimit(topic Topic) Topic {
	if _, segment := l.payloadLimits(); !l.Embedded {
		topic.Settings[SegmentSetting] = millis(segment)
	}
	return topic
}

// PayloadRetentionChanges returns what a topic must be set to so that it keeps no payload for too long, or nothing if it does not.
// It never lengthens a setting.
func (l Layout) PayloadRetentionChanges(topic string, actual Settings) Settings {
	kept, known := actual.Number(RetentionSetting)
	appended, _ := actual.Number(SegmentSetting)
	limit := l.PayloadRetention.Milliseconds()
	// A negative retention is no limit.
	if limit == 0 || l.Embedded || !known || !slices.Contains(l.Prefix.PayloadTopics(), topic) || kept >= 0 && appended <= limit-kept {
		return nil
	}
	changes := Settings{}
	retention, segment := l.payloadLimits()
	if kept < 0 || kept > retention.Milliseconds() {
		changes[RetentionSetting] = millis(retention)
	}
	if appended > segment.Milliseconds() {
		changes[SegmentSetting] = millis(segment)
	}
	return changes
}

// AlterCommand is the command that gives a topic the settings.
func (s Settings) AlterCommand(topic string) string {
	return fmt.Sprintf("kafka-configs.sh --bootstrap-server HOST:PORT --alter --topic %s --add-config %s", topic, strings.Join(s.Pairs(), ","))
}

// Pairs lists the settings as name=value, by name.
func (s Settings) Pairs() (all []string) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		all = append(all, name+"="+s[name])
	}
	return all
}

func millis(d time.Duration) string { return strconv.FormatInt(d.Milliseconds(), 10) }

const fillerHeader = "hookferry-filler"

// Filler is a record that says nothing. The embedded broker cannot empty a partition, so it leaves one of these in place of a payload.
func Filler(topic string, partition int32) *kgo.Record {
	return &kgo.Record{Topic: topic, Partition: partition, Headers: []kgo.RecordHeader{{Key: fillerHeader}}}
}

// IsFiller reports whether Filler made the record. A dead letter of one would have more headers.
func IsFiller(record *kgo.Record) bool {
	return len(record.Value) == 0 && len(record.Headers) == 1 && record.Headers[0].Key == fillerHeader
}
