package importer

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestControlCharactersInARefusalAreEscaped(t *testing.T) {
	var shown strings.Builder
	newReport(Config{Stderr: &shown}, 1).add(row{position: "line 2"}, refused, "filter: Syntax error at '\x1b[2J\n'")
	require.Equal(t, `line 2: filter: Syntax error at '\x1b[2J\n'`+"\n", shown.String())
}
