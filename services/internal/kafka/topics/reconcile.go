package topics

import (
	"cmp"
	"context"
	"fmt"
	"slices"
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

// Reconcile raises size limits that are too low, turns unclean leader elections off, and sets the events topic to use the
// broker's timestamps. It leaves all other settings as operators have set them. It records its changes in infos.
func (l Layout) Reconcile(ctx context.Context, admin *kadm.Client, infos TopicInfos) error {
	var failure error
	for _, topic := range l.Topics() {
		actual := infos[topic.Name].Settings
		// One request for each setting, so that a refusal of one does not hold back another.
		for _, setting := range l.toCorrect(topic, actual) {
			err := l.correct(ctx, admin, topic, setting, actual)
			unfit := slices.ContainsFunc(l.Shortfalls(topic, actual), func(s Shortfall) bool { return s.Setting == setting && s.unfit() })
			if err != nil && (unfit || !isRefusal(err)) {
				failure = cmp.Or(failure, fmt.Errorf("set %s=%s on %s: %w", setting, topic.Settings[setting], topic.Name, err))
			}
		}
	}
	return failure
}

func (l Layout) toCorrect(topic Topic, actual Settings) (settings []string) {
	// A size is raised even if it is too close to count as a shortfall.
	if size, known := actual.Number(SizeSetting); known && int(size) < l.MaxBatchBytes(topic.Name) {
		settings = append(settings, SizeSetting)
	}
	for _, shortfall := range l.Shortfalls(topic, actual) {
		if shortfall.Correctable() && shortfall.Setting != SizeSetting {
			settings = append(settings, shortfall.Setting)
		}
	}
	return settings
}

// correct gives the setting the best value that the cluster accepts. It never lowers a number.
func (l Layout) correct(ctx context.Context, admin *kadm.Client, topic Topic, setting string, actual Settings) (err error) {
	current, isNumber := actual.Number(setting)
	for _, value := range l.choices(topic, setting) {
		if offered, _ := strconv.ParseInt(value, 10, 64); isNumber && offered <= current {
			break
		}
		if err = Alter(ctx, admin, topic.Name, setting, value); err == nil {
			actual[setting] = value
		}
		if !isRefusal(err) {
			break
		}
	}
	return err
}

// Alter changes one setting of a topic.
func Alter(ctx context.Context, admin *kadm.Client, topic, setting, value string) error {
	responses, err := admin.AlterTopicConfigs(ctx, []kadm.AlterConfig{{Name: setting, Value: &value}}, topic)
	for _, response := range responses {
		err = cmp.Or(err, withMessage(response.Err, response.ErrMessage))
	}
	return err
}

func settingOf(topic kadm.ResourceConfig, name string) string {
	for _, setting := range topic.Configs {
		if setting.Key == name {
			return setting.MaybeValue()
		}
	}
	return ""
}
