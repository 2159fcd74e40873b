package console

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATypedTimeNeedsAZone(t *testing.T) {
	noon := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]time.Time{
		"2026-03-01T12:00:00Z": noon, "2026-03-01 12:00 utc": noon, "2026-03-01 13:00 +01:00": noon, "2026-03-01 UTC": noon.Add(-12 * time.Hour),
		"40m": noon.Add(-40 * time.Minute), "2 h ago": noon.Add(-2 * time.Hour), "9999d": noon.AddDate(0, 0, -9999),
		formatTypedTime(noon.Add(120 * time.Millisecond)): noon.Add(120 * time.Millisecond),
	} {
		at, err := parseTypedTime("since", text, noon)
		require.NoError(t, err, text)
		assert.True(t, want.Equal(at), "%s is %v", text, at)
	}
	for text, cause := range map[string]string{
		"2026-03-01 12:00": "add the time zone", "2026-03-01": "add the time zone",
		"2026-02-30 12:00 UTC": "neither", "yesterday": "neither", "-2h": "neither", "2026-03-01 12:00 CST": "neither",
	} {
		_, err := parseTypedTime("since", text, noon)
		assert.ErrorContains(t, err, cause, text)
	}
}
