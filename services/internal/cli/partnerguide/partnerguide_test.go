package partnerguide

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheConsumersAreThoseOfTheExamples(t *testing.T) {
	for _, name := range []string{"sqs_consumer.py", "kafka_consumer.py"} {
		example, err := os.ReadFile("../../../../examples/queues/" + name)
		require.NoError(t, err)
		shown, err := sources.ReadFile(name)
		require.NoError(t, err)
		assert.Equal(t, string(example), string(shown), "copy examples/queues/%s to this package", name)
	}
}

func TestAHeaderNameCannotBreakOutOfItsCodeSpan(t *testing.T) {
	assert.Equal(t, "`X-*a*`", codeSpan("X-*a*"))
	assert.Equal(t, "X-\\`\\*a\\*", codeSpan("X-`*a*"))
}
