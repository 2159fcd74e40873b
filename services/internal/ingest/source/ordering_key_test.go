package source_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/ingest/source"
)

func TestAMappingGivesAnOrderingKey(t *testing.T) {
	for expression, want := range map[string]string{`value.no`: "1042", `value.mail`: "kim@example.com", `value.?gone`: "", `value.nul`: "0x6100"} {
		e, err := reader(t, byKey, paid, "ordering_key: "+expression).Read(record(order))
		require.NoError(t, err, expression)
		assert.Equal(t, want, e.GetOrderingKey(), expression)
	}
	_, err := reader(t, byKey, paid, "ordering_key: value.items").Read(record(order))
	require.ErrorContains(t, err, "ordering_key: must be a string or an integer")
}

func TestARecordsKeyIsNotShownIfItMayRepeatWhatIsOmitted(t *testing.T) {
	keyed, omitting := &kgo.Record{Key: []byte("kim@example.com")}, source.Origin{HasOmitted: true}
	assert.Equal(t, "kim@example.com", source.Origin{}.DefaultOrderingKey(keyed))
	assert.Equal(t, eventrule.HashOrderingKey("kim@example.com"), omitting.DefaultOrderingKey(keyed))
	assert.Empty(t, omitting.DefaultOrderingKey(&kgo.Record{}))
}
