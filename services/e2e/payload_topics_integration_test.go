//go:build integration

package e2e_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"

	"github.com/hookferry/hookferry/services/e2e/rig"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

func TestTheProjectorShortensTheTopicsThatHoldPayloads(t *testing.T) {
	t.Parallel()
	s := rig.StartInOneProcess(t, "--payload-retention=100h", "--profiles=localoy")
	admin, log, dead := kadm.NewClient(s.Client(t)), s.Prefix+".log", s.Prefix+".dead"
	awaitSettings := func(topic string, want ...string) {
		rig.Until(t, "the settings of "+topic, func() (found []string, _ bool) {
			described, err := admin.DescribeTopicConfigs(t.Context(), topic)
			require.NoError(t, err)
			for _, setting := range described[0].Configs {
				if setting.Key == topics.RetentionSetting || setting.Key == topics.SegmentSetting {
					found = append(found, setting.Key+"="+setting.MaybeValue())
				}
			}
			slices.Sort(found)
			return found, slices.Equal(found, want)
		})
	}
	awaitSettings(log, "retention.ms=324000000", "segment.ms=36000000")
	require.NoError(t, topics.Alter(t.Context(), admin, dead, topics.RetentionSetting, "7200000"))
	awaitSettings(dead, "retention.ms=7200000", "segment.ms=36000000")
	s.Stop()

	s.Flags = append(s.Flags, "--payload-retention=10h", "--no-create-topics")
	s.StartAgain()
	fix := "--alter --topic " + log + " --add-config retention.ms=32400000,segment.ms=3600000"
	s.Processes[0].AwaitLog(fix)
	assert.Contains(t, rig.Command(t, nil, append([]string{"doctor", "--json"}, s.Args()[1:]...)...).Stdout, fix)
	awaitSettings(log, "retention.ms=324000000", "segment.ms=36000000")

	s.Flags = s.Flags[:len(s.Flags)-1]
	s.Stop()
	s.StartAgain()
	awaitSettings(log, "retention.ms=32400000", "segment.ms=3600000")
	awaitSettings(dead, "retention.ms=7200000", "segment.ms=3600000")
}
