package partnerguide

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// This package cannot import a service, so the test reads the sender's source.
func TestTheTrialTimesAreTheSenders(t *testing.T) {
	declaration := func(path string) string {
		code, err := os.ReadFile(path)
		require.NoError(t, err)
		found := regexp.MustCompile(`trialTimes = .*`).Find(code)
		require.NotEmpty(t, found, "%s does not declare trialTimes", path)
		return string(found)
	}
	assert.Equal(t, declaration("../../../sender/grace.go"), declaration("partnerguide.go"))
}

func TestAHeaderNameCannotBreakOutOfItsCodeSpan(t *testing.T) {
	assert.Equal(t, "`X-*a*`", codeSpan("X-*a*"))
	assert.Equal(t, "X-\\`\\*a\\*", codeSpan("X-`*a*"))
}
