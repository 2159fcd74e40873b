package admincli_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/cli/admincli"
)

func TestTimeFlagIsATimeOrAnAge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		noon := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
		for text, want := range map[string]time.Time{
			"2026-03-01T14:00:00+02:00": noon, "2026-03-01 12:00": noon, " 2026-03-01T12:00:00 ": noon, "2026-03-01": noon.Add(-12 * time.Hour),
			"90m": time.Now().Add(-90 * time.Minute), "1.5d": time.Now().Add(-36 * time.Hour),
		} {
			var m admincli.TimeFlag
			require.NoError(t, m.UnmarshalText([]byte(text)))
			assert.True(t, want.Equal(m.Time), "%q gave %v", text, m.Time)
		}
		for _, text := range []string{"", "d", "-1h", "2", "999999d", "01/03/2026"} {
			assert.ErrorContains(t, new(admincli.TimeFlag).UnmarshalText([]byte(text)), "neither a time", text)
		}
	})
}
