package topics

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Kafka's names for the settings that matter to Hookferry.
const (
	CleanupSetting        = "cleanup.policy"
	InSyncSetting         = "min.insync.replicas"
	RetentionSetting      = "retention.ms"
	RetentionBytesSetting = "retention.bytes"
	SizeSetting           = "max.message.bytes"
	TimestampSetting      = "message.timestamp.type"
	UncleanSetting        = "unclean.leader.election.enable"
)

// commonSizeCap is the highest max.message.bytes that several providers allow. A dead topic that has it is not worth a warning.
const commonSizeCap = 8 << 20

// Settings are a topic's or a broker's, by Kafka's names.
type Settings map[string]string

// Number reads a numeric setting.
func (s Settings) Number(name string) (value int64, known bool) {
	value, err := strconv.ParseInt(s[name], 10, 64)
	return value, err == nil
}

// Pairs lists the settings as name=value, by name.
func (s Settings) Pairs() (all []string) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		all = append(all, name+"="+s[name])
	}
	return all
}

// AlterCommand is the command that gives a topic the settings.
func (s Settings) AlterCommand(topic string) string {
	return fmt.Sprintf("kafka-configs.sh --bootstrap-server HOST:PORT --alter --topic %s --add-config %s", topic, strings.Join(s.Pairs(), ","))
}

func (s Settings) configs() map[string]*string {
	configs := map[string]*string{}
	for name, value := range s {
		configs[name] = &value
	}
	return configs
}

// Shortfall is a setting that is worse than the one that Hookferry asks for.
type Shortfall struct {
	Setting, Want string
	// Risk says what can go wrong. It does not name the topic.
	Risk string
	// Severe means that records are lost or held up even while every service keeps up.
	Severe bool
}

// Correctable reports whether Reconcile changes this setting. A short retention and compaction are left as an operator has set them.
func (s Shortfall) Correctable() bool {
	return s.Setting == SizeSetting || s.Setting == TimestampSetting || s.Setting == UncleanSetting
}

// Shortfalls compares a topic's actual settings with those that it should have. It passes over those that are unknown.
func (l Layout) Shortfalls(topic Topic, actual Settings) (all []Shortfall) {
	add := func(setting string, severe bool, risk string) {
		all = append(all, Shortfall{setting, topic.Settings[setting], risk, severe})
	}
	switch size, known := actual.Number(SizeSetting); {
	case !known:
	case int(size) < l.MinBatchBytes():
		add(SizeSetting, true, fmt.Sprintf("max.message.bytes is %d, too little for the largest event and its log entry", size))
	case int(size) < min(l.MaxBatchBytes(topic.Name), commonSizeCap):
		add(SizeSetting, false, fmt.Sprintf("max.message.bytes is %d, so a larger dead letter is cut short", size))
	}
	// A negative retention is no limit.
	wanted, _ := topic.Settings.Number(RetentionSetting)
	if millis, known := actual.Number(RetentionSetting); known && millis >= 0 && millis < wanted {
		switch keep := time.Duration(millis) * time.Millisecond; {
		case keep <= topic.Delay:
			add(RetentionSetting, true, "the retention of "+FormatRetention(keep)+" deletes records before they are due")
		case topic.Delay > 0:
			add(RetentionSetting, false, "with a retention of "+FormatRetention(keep)+", a retrier that lags loses retries sooner than it should")
		default:
			add(RetentionSetting, false, "a consumer that lags by the retention of "+FormatRetention(keep)+" loses records")
		}
	}
	if limit, known := actual.Number(RetentionBytesSetting); known && limit >= 0 {
		add(RetentionBytesSetting, false, "retention.bytes drops records that still wait")
	}
	if strings.Contains(actual[CleanupSetting], "compact") {
		add(CleanupSetting, true, "compaction drops records that share a key")
	}
	if wanted, is := topic.Settings[TimestampSetting], actual[TimestampSetting]; wanted != "" && is != "" && is != wanted {
		add(TimestampSetting, true, "producers date the records, so a wrong clock misdates deliveries or expires events")
	}
	if strings.EqualFold(actual[UncleanSetting], "true") {
		add(UncleanSetting, true, "an unclean leader election can lose acknowledged records")
	}
	return all
}
