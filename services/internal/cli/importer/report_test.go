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

func TestTheSummaryAgreesWithItsNumbers(t *testing.T) {
	for count, want := range map[int]string{
		1: `1 new endpoint has no secret in the file\. It gets .*\n1 new endpoint is a pull endpoint\.`,
		2: `2 new endpoints have no secret in the file\. They get .*\n2 new endpoints are pull endpoints\.`,
	} {
		var shown strings.Builder
		report, pull := newReport(Config{Stdout: &shown}, count), row{}
		pull.item.Kind = new("pull")
		for range count {
			report.add(pull, created, "")
		}
		require.NoError(t, report.finish())
		require.Regexp(t, want, shown.String())
	}
}
