package topics

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/twmb/franz-go/pkg/kadm"
)

// WithRoomAsBefore returns a layout for events as large as an earlier start
// allowed, because their retries may still be waiting.
func (l Layout) WithRoomAsBefore(ctx context.Context, admin *kadm.Client) Layout {
	// A topic that is missing, or that may not be described, tells of no earlier limit.
	described, _ := admin.DescribeTopicConfigs(ctx, l.Prefix.Deliveries())
	for _, topic := range described {
		size, _ := strconv.Atoi(settingOf(topic, SizeSetting))
		l.MaxEventBytes = max(l.MaxEventBytes, min(size-recordOverhead, HighestEventLimit))
	}
	return l
}

// HighestEventLimit keeps the dead topic's batches below what a broker takes in one request.
const HighestEventLimit = 8 << 20

// Mend raises size limits that are too low, and has the broker date events. It
// leaves all else as operators have set it.
func (l Layout) Mend(ctx context.Context, admin *kadm.Client) error {
	wanted := map[string]Topic{}
	var names []string
	for _, topic := range l.Topics() {
		wanted[topic.Name], names = topic, append(names, topic.Name)
	}
	described, err := admin.DescribeTopicConfigs(ctx, names...)
	if err != nil {
		return err
	}
	for _, topic := range described {
		if topic.Err != nil {
			continue // It was created a moment ago, or is not ours to look at.
		}
		var changes []kadm.AlterConfig
		settings := wanted[topic.Name].Settings
		if size, _ := strconv.Atoi(settingOf(topic, SizeSetting)); size < l.MaxBatchBytes(topic.Name) {
			changes = append(changes, kadm.AlterConfig{Name: SizeSetting, Value: new(settings[SizeSetting])})
		}
		if want := settings[TimestampSetting]; want != "" && want != settingOf(topic, TimestampSetting) {
			changes = append(changes, kadm.AlterConfig{Name: TimestampSetting, Value: &want})
		}
		if len(changes) == 0 {
			continue
		}
		answers, err := admin.AlterTopicConfigs(ctx, changes, topic.Name)
		for _, answer := range answers {
			err = cmp.Or(err, answer.Err)
		}
		if err != nil {
			return fmt.Errorf("set %s=%s on %s: %w", changes[0].Name, *changes[0].Value, topic.Name, err)
		}
	}
	return nil
}

func settingOf(topic kadm.ResourceConfig, name string) string {
	for _, setting := range topic.Configs {
		if setting.Key == name {
			return setting.MaybeValue()
		}
	}
	return ""
}
