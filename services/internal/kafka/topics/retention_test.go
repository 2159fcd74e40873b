package topics_test

import (
	"maps"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/services/internal/domain/profile"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

func TestTopicsAreShortenedOnceAndNeverLengthened(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const year = 365 * 24 * 3600 * 1000
		limit := rapid.Int64Range(1000, year).Draw(t, "limit")
		layout := topics.Layout{Prefix: "hf", Partitions: 1, Profiles: profile.Builtin(), PayloadRetention: time.Duration(limit) * time.Millisecond}
		before := topics.Settings{
			topics.RetentionSetting: strconv.FormatInt(rapid.Int64Range(-1, year).Draw(t, "retention"), 10),
			topics.SegmentSetting:   strconv.FormatInt(rapid.Int64Range(1, year).Draw(t, "segment"), 10),
		}
		require.Empty(t, layout.PayloadRetentionChanges("hf.deliveries", before))
		after := maps.Clone(before)
		maps.Copy(after, layout.PayloadRetentionChanges("hf.log", before))
		require.Empty(t, layout.PayloadRetentionChanges("hf.log", after))

		for setting := range before {
			was, _ := before.Number(setting)
			is, _ := after.Number(setting)
			require.True(t, is >= 0 && (was < 0 || is <= was), setting)
		}
		kept, _ := after.Number(topics.RetentionSetting)
		appended, _ := after.Number(topics.SegmentSetting)
		require.LessOrEqual(t, kept, limit)
		require.LessOrEqual(t, kept+appended, limit+time.Minute.Milliseconds())
		for _, created := range layout.Topics() {
			require.Empty(t, layout.PayloadRetentionChanges(created.Name, created.Settings), created.Name)
		}
	})
}

func TestByDefaultOnlyNewTopicsAreLimited(t *testing.T) {
	const day = 24 * 3600 * 1000
	released := topics.Settings{topics.RetentionSetting: strconv.Itoa(30 * day), topics.SegmentSetting: strconv.Itoa(7 * day)}
	for _, name := range layout.Prefix.PayloadTopics() {
		require.Empty(t, layout.PayloadRetentionChanges(name, released))
		created := layout.Topics()[slices.IndexFunc(layout.Topics(), func(topic topics.Topic) bool { return topic.Name == name })]
		require.Subset(t, created.Settings, topics.Settings{topics.RetentionSetting: strconv.Itoa(29 * day), topics.SegmentSetting: strconv.Itoa(day)})
		require.Empty(t, layout.Shortfalls(created, released))
	}
}
