package topics

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/profile"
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

func millis(d time.Duration) string { return strconv.FormatInt(d.Milliseconds(), 10) }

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
