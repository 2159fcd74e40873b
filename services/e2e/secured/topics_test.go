//go:build integration && linux

package secured

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestTopicsAreCreatedAndThenLeftAlone(t *testing.T) {
	t.Parallel()
	s := newInstallation(t)
	create := slices.Concat([]string{"topics"}, s.layout, s.kafka)
	assert.Contains(t, rig.Command(t, nil, append(slices.Clone(create), "--replication-factor=3")...).Stderr, "Check --replication-factor")
	_, healthy := s.doctor(t)
	assert.True(t, healthy, "serve would create what is missing")
	assert.Equal(t, 6, strings.Count(rig.Command(t, nil, create...).Stdout, "created "))
	require.Zero(t, rig.Command(t, nil, "migrate", "--database-url="+s.database).Status)
	s.awaitClean(t, creationOff)

	client, err := kgo.NewClient(kgo.SeedBrokers(setting(t, "HOOKFERRY_TEST_KAFKA_BROKERS")), kgo.ProducerBatchMaxBytes(8<<20))
	require.NoError(t, err)
	defer client.Close()
	// A managed Kafka may cap the size below what the dead topic asks for.
	_, err = kadm.NewClient(client).AlterTopicConfigs(t.Context(), []kadm.AlterConfig{{Name: "max.message.bytes", Value: new("2097152")}}, s.prefix+".dead")
	require.NoError(t, err)
	const capped = "warning: max.message.bytes is 2097152, so a larger dead letter is cut short"
	rig.Until(t, "the cap to apply", func() (string, bool) {
		findings, _ := s.doctor(t, creationOff)
		return findings, strings.Contains(findings, capped)
	})

	system := s.serve(t, creationOff)
	compressible := fmt.Appendf(nil, `{"tenant": "acme", "type": "a", "data": %q}`, strings.Repeat("x", 4<<20))
	require.NoError(t, client.ProduceSync(t.Context(), &kgo.Record{Topic: s.prefix + ".events", Value: compressible}).FirstErr())
	rig.Until(t, "the dead letter, cut short", func() (int, bool) {
		letters := rig.Decode[rig.List[rig.DeadLetter]](t, system.Call(t, "GET /v1/dead-letters", ""), http.StatusOK).Items
		return len(letters), len(letters) == 1 && letters[0].Record.Truncated
	})
	findings, _ := s.doctor(t, creationOff)
	assert.Contains(t, findings, capped)

	assert.Equal(t, 6, strings.Count(rig.Command(t, nil, create...).Stdout, "exists "))
	s.awaitClean(t, creationOff)
}
