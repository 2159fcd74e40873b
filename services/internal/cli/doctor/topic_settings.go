package doctor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

func (c Config) settingFlaws(topic topics.Topic, found topics.Found) []flaw {
	if found.Settings == nil {
		return []flaw{{Warning, "not allowed to DescribeConfigs, so the settings went unchecked", grantACLs}}
	}
	flaws := slices.Concat(c.sizeFlaws(topic, found), retentionFlaws(topic, found))
	if strings.Contains(found.Settings[topics.CleanupSetting], "compact") {
		flaws = append(flaws, flaw{Fault, "compaction drops records that share a key", set(topics.CleanupSetting, "delete")})
	}
	if wanted, is := topic.Settings[topics.TimestampSetting], found.Settings[topics.TimestampSetting]; wanted != "" && is != "" && is != wanted {
		flaws = append(flaws, flaw{c.correctedAtStart(found), "producers date the records, so a wrong clock misdates deliveries or expires events",
			set(topics.TimestampSetting, wanted)})
	}
	if found.Settings["unclean.leader.election.enable"] == "true" {
		flaws = append(flaws, flaw{Warning, "an unclean leader election can lose acknowledged records", set("unclean.leader.election.enable", false)})
	}
	return flaws
}

func (c Config) sizeFlaws(topic topics.Topic, found topics.Found) []flaw {
	size, known := found.Number(topics.SizeSetting)
	wanted := c.Kafka.MaxBatchBytes(topic.Name)
	switch {
	case !known || int(size) >= wanted:
		return nil
	case int(size) < c.Kafka.LeastBatchBytes():
		return []flaw{{c.correctedAtStart(found), fmt.Sprintf("max.message.bytes is %d, too little for the largest event and its log entry", size),
			set(topics.SizeSetting, wanted)}}
	}
	return []flaw{{Warning, fmt.Sprintf("max.message.bytes is %d, so a larger dead letter is cut short", size), set(topics.SizeSetting, wanted)}}
}

func (c Config) correctedAtStart(found topics.Found) Level {
	return mendedAtStart(c.CreatesTopics && !found.Forbids(kmsg.ACLOperationAlterConfigs))
}

func retentionFlaws(topic topics.Topic, found topics.Found) (flaws []flaw) {
	wanted, _ := strconv.ParseInt(topic.Settings[topics.RetentionSetting], 10, 64)
	// A negative value is no limit.
	if millis, known := found.Number(topics.RetentionSetting); known && millis >= 0 && millis < wanted {
		keep := time.Duration(millis) * time.Millisecond
		f := flaw{Warning, "a consumer that lags by the retention of " + topics.FormatRetention(keep) + " loses records", set(topics.RetentionSetting, wanted)}
		if topic.Delay > 0 {
			f.message = "with a retention of " + topics.FormatRetention(keep) + ", a retrier that lags loses retries sooner than it should"
			f.mend = "raise retention.ms to the delay and 7 days, as hookferry topics --print lists it"
		}
		if keep <= topic.Delay {
			f.level, f.message = Fault, "the retention of "+topics.FormatRetention(keep)+" deletes records before they are due"
			f.mend = set(topics.RetentionSetting, wanted)
		}
		flaws = append(flaws, f)
	}
	if limit, known := found.Number(topics.RetentionBytesSetting); known && limit >= 0 {
		flaws = append(flaws, flaw{Warning, "retention.bytes drops records that still wait", set(topics.RetentionBytesSetting, -1)})
	}
	return flaws
}

func set[T string | bool | int | int64](setting string, value T) string {
	return fmt.Sprintf("kafka-configs.sh --bootstrap-server HOST:PORT --alter --topic TOPIC --add-config %s=%v", setting, value)
}
