package topics

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/twmb/franz-go/pkg/kadm"
)

// WithPreviousEventLimit raises MaxEventBytes to what an earlier run allowed, because retries of larger events may still be
// waiting.
func (l Layout) WithPreviousEventLimit(ctx context.Context, admin *kadm.Client) Layout {
	// If the topic is missing or may not be described, there is no earlier limit to keep.
	described, _ := admin.DescribeTopicConfigs(ctx, l.Prefix.Deliveries())
	for _, topic := range described {
		size, _ := strconv.Atoi(settingOf(topic, SizeSetting))
		l.MaxEventBytes = max(l.MaxEventBytes, min(size-recordOverhead, MaxEventLimit))
	}
	return l
}

// MaxEventLimit is the highest allowed MaxEventBytes. It keeps the dead topic's batches below a broker's request size
// limit.
const MaxEventLimit = 8 << 20

// Reconcile raises size limits that are too low, and sets the events topic to use the broker's timestamps. It leaves all
// other settings as operators have set them.
func (l Layout) Reconcile(ctx context.Context, admin *kadm.Client) error {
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
			continue // It was created a moment ago, or we may not describe it.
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
		responses, err := admin.AlterTopicConfigs(ctx, changes, topic.Name)
		for _, response := range responses {
			err = cmp.Or(err, response.Err)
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
