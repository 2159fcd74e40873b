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

func (c Config) settingProblems(topic topics.Topic, found topics.TopicInfo) []problem {
	if found.Settings == nil {
		return []problem{{Warning, "not allowed to DescribeConfigs, so the settings went unchecked", grantACLs}}
	}
	problems := slices.Concat(c.sizeProblems(topic, found), retentionProblems(topic, found))
	if strings.Contains(found.Settings[topics.CleanupSetting], "compact") {
		problems = append(problems, problem{Fault, "compaction drops records that share a key", alterCommand(topics.CleanupSetting, "delete")})
	}
	if wanted, is := topic.Settings[topics.TimestampSetting], found.Settings[topics.TimestampSetting]; wanted != "" && is != "" && is != wanted {
		problems = append(problems, problem{c.settingLevel(found), "producers date the records, so a wrong clock misdates deliveries or expires events",
			alterCommand(topics.TimestampSetting, wanted)})
	}
	if found.Settings["unclean.leader.election.enable"] == "true" {
		problems = append(problems, problem{Warning, "an unclean leader election can lose acknowledged records", alterCommand("unclean.leader.election.enable", false)})
	}
	return problems
}

func (c Config) sizeProblems(topic topics.Topic, found topics.TopicInfo) []problem {
	size, known := found.Number(topics.SizeSetting)
	wanted := c.Kafka.MaxBatchBytes(topic.Name)
	switch {
	case !known || int(size) >= wanted:
		return nil
	case int(size) < c.Kafka.MinBatchBytes():
		return []problem{{c.settingLevel(found), fmt.Sprintf("max.message.bytes is %d, too little for the largest event and its log entry", size),
			alterCommand(topics.SizeSetting, wanted)}}
	}
	return []problem{{Warning, fmt.Sprintf("max.message.bytes is %d, so a larger dead letter is cut short", size), alterCommand(topics.SizeSetting, wanted)}}
}

func (c Config) settingLevel(found topics.TopicInfo) Level {
	return levelIfAutoFixed(c.CreatesTopics && !found.Forbids(kmsg.ACLOperationAlterConfigs))
}

func retentionProblems(topic topics.Topic, found topics.TopicInfo) (problems []problem) {
	wanted, _ := strconv.ParseInt(topic.Settings[topics.RetentionSetting], 10, 64)
	// A negative value is no limit.
	if millis, known := found.Number(topics.RetentionSetting); known && millis >= 0 && millis < wanted {
		keep := time.Duration(millis) * time.Millisecond
		f := problem{Warning, "a consumer that lags by the retention of " + topics.FormatRetention(keep) + " loses records", alterCommand(topics.RetentionSetting, wanted)}
		if topic.Delay > 0 {
			f.message = "with a retention of " + topics.FormatRetention(keep) + ", a retrier that lags loses retries sooner than it should"
			f.fix = "raise retention.ms to the delay and 7 days, as hookferry topics --print lists it"
		}
		if keep <= topic.Delay {
			f.level, f.message = Fault, "the retention of "+topics.FormatRetention(keep)+" deletes records before they are due"
			f.fix = alterCommand(topics.RetentionSetting, wanted)
		}
		problems = append(problems, f)
	}
	if limit, known := found.Number(topics.RetentionBytesSetting); known && limit >= 0 {
		problems = append(problems, problem{Warning, "retention.bytes drops records that still wait", alterCommand(topics.RetentionBytesSetting, -1)})
	}
	return problems
}

func alterCommand[T string | bool | int | int64](setting string, value T) string {
	return fmt.Sprintf("kafka-configs.sh --bootstrap-server HOST:PORT --alter --topic TOPIC --add-config %s=%v", setting, value)
}
