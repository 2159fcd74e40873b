package partnerguide

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAHeaderNameCannotBreakOutOfItsCodeSpan(t *testing.T) {
	assert.Equal(t, "`X-*a*`", codeSpan("X-*a*"))
	assert.Equal(t, "X-\\`\\*a\\*", codeSpan("X-`*a*"))
}
