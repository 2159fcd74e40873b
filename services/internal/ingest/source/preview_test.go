package source_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/ingest/source"
)

func preview(t *testing.T, types, value string) (string, error) {
	t.Helper()
	file, err := load(t, "event_types: "+types)
	require.NoError(t, err)
	var shown strings.Builder
	err = (&source.Reader{Events: "events", MaxEventBytes: 100}).Preview(&shown, source.Sample{Value: strings.NewReader(value)}, file.EventTypes)
	return shown.String(), err
}

func TestASampleCannotSendTerminalEscapes(t *testing.T) {
	shown, err := preview(t, "{b: {validate: true, schema: {additionalProperties: {type: integer}}}}",
		`{"tenant": "a", "type": "b", "data": {"\u001b[2J":`+"\r\n\"\u009b2J\"}}")
	require.ErrorContains(t, err, `data/\x1b[2J: got string`)
	assert.Contains(t, shown, ":\n"+`"\u009b2J"}`)
}

func TestAPreviewSaysThatATypeIsKeptFromTheTenant(t *testing.T) {
	for tenant, want := range map[string]string{"acme": "lets it pass", "globex": "nothing is sent"} {
		shown, err := preview(t, "{refund.*: {tenants: [acme]}}", `{"tenant": "`+tenant+`", "type": "refund.made", "data": 1}`)
		require.NoError(t, err)
		assert.Contains(t, shown, want)
	}
}
