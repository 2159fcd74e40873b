package source

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

func TestASampleCannotSteerTheTerminal(t *testing.T) {
	var shown strings.Builder
	sample := Sample{Value: strings.NewReader(`{"tenant": "a", "type": "b", "data": [` + "\r\n\"\u009b2J\"]}")}
	err := (&Reader{Events: "events", MaxEventBytes: 100}).Preview(&shown, sample, func(*hookferryv1.Event) error {
		return errors.New("data/\x1b[2J: got string")
	})
	require.ErrorContains(t, err, `data/\x1b[2J: got string`)
	assert.Contains(t, shown.String(), "[\n"+`"\u009b2J"]`)
}
