//go:build !integration

package e2e_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

func TestTheEmbeddedBrokerDeletesExpiredPayloads(t *testing.T) {
	t.Parallel()
	s := start(t, "--partitions=1", "--payload-retention=1s")
	tenant := s.NewTenant(t)
	tenant.CreateEndpoint(rig.NewReceiver(t, http.StatusOK).URL)
	publish := func(count int) {
		tenant.Publish("one")
		s.Produce(t, "not JSON")
		tenant.Await(count, "status=delivered")
		s.AwaitDeadLetters(t, count)
	}
	publish(1)

	admin := kadm.NewClient(s.Client(t))
	for _, topic := range []string{s.Prefix + ".log", s.Prefix + ".dead"} {
		rig.Until(t, topic+" to lose its records", func() (int64, bool) {
			starts, err := admin.ListStartOffsets(t.Context(), topic)
			require.NoError(t, err)
			ends, err := admin.ListEndOffsets(t.Context(), topic)
			require.NoError(t, err)
			left := ends[topic][0].Offset - starts[topic][0].Offset
			return left, left == 1 && len(s.Read(t, topic, 1)[0].Value) == 0
		})
	}

	// The offsets go on where they were, and what took the records' place is no dead letter.
	s.Kill()
	s.StartAgain()
	publish(2)
	runAdmin(t, s, "repair", "rebuild")
	assert.Len(t, s.AwaitDeadLetters(t, 2), 2)
}
