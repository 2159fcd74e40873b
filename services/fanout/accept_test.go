package fanout

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
)

func TestAnEventGetsTheOldestVersionAndAnUnknownOneIsADeadLetter(t *testing.T) {
	kafkatest.Virtual(t, func(t *testing.T, b *kafkatest.Broker) {
		o := newOrders(t, b)
		stop := o.runWith("payload_versions: [{name: v1}, {name: v2}]")
		for _, more := range []string{"", `, "payload_version": "v3"`} {
			require.NoError(t, b.Write(t.Context(), &kgo.Record{Topic: b.Prefix.Events(), Value: []byte(`{"tenant": "a", "type": "b", "data": 1` + more + `}`)}))
		}
		assert.Equal(t, "v1", o.next().GetEvent().GetPayloadVersion())
		assert.Contains(t, o.firstDeadLetter().Reason, "the versions are v1, v2")
		notice := `{"tenant": "hookferry", "type": "hookferry.endpoint.disabled", "data": 1}`
		require.NoError(t, b.Write(t.Context(), &kgo.Record{Topic: b.Prefix.Events(), Value: []byte(notice)}))
		assert.Empty(t, o.next().GetEvent().GetPayloadVersion(), "a notice has no version")
		o.finish(stop, 2)
	})
}
