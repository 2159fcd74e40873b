package web

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestTheMonthHasOneColumnForEachOfTheViewersDays(t *testing.T) {
	month := windows[len(windows)-1]
	zones := []string{"UTC", "Europe/Berlin", "America/Santiago", "Asia/Kathmandu", "Australia/Lord_Howe", "Pacific/Kiritimati"}
	rapid.Check(t, func(t *rapid.T) {
		zone := zoneNamed(rapid.SampledFrom(zones).Draw(t, "zone"))
		now := time.Date(2026, 1, 1, 0, rapid.IntRange(0, 365*24*60).Draw(t, "minute"), 0, 0, zone)
		starts := month.starts(now)
		require.Len(t, starts, 30)
		require.WithinRange(t, now, starts[29], starts[29].Add(26*time.Hour))
		for i, start := range starts[1:] {
			require.Zero(t, start.Unix()%3600, "the log has totals only for whole hours")
			require.NotEqual(t, start.Day(), start.Add(-time.Hour).Day())
			require.Equal(t, starts[i].YearDay(), start.Add(-time.Hour).YearDay())
		}
	})
}

func TestAnUnknownZoneIsUTC(t *testing.T) {
	for _, name := range []string{"", "Local", "Mars/Olympus", "../zone", "a\x00"} {
		assert.Equal(t, time.UTC, zoneNamed(name), name)
	}
	assert.Equal(t, "Asia/Calcutta", zoneNamed("Asia/Calcutta").String())
}
