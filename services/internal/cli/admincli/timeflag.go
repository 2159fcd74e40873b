package admincli

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"time"
)

// TimeFlag is a time on the command line: RFC 3339, or an age such as 90m or 2d.
type TimeFlag struct{ time.Time }

// UnmarshalText reads a time without an offset as UTC, which is what the tables show.
func (m *TimeFlag) UnmarshalText(text []byte) (err error) {
	given := strings.TrimSpace(string(text))
	if age, ok := parseDuration(given); ok {
		m.Time = time.Now().Add(-age)
		return nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly} {
		if m.Time, err = time.Parse(layout, strings.Replace(given, " ", "T", 1)); err == nil {
			return nil
		}
	}
	return fmt.Errorf("%q is neither a time, such as 2026-03-01T14:00:00Z, nor an age, such as 90m, 2h or 3d", text)
}

// UnmarshalJSON overrides the embedded time's method, which Kong would otherwise prefer to UnmarshalText.
func (m *TimeFlag) UnmarshalJSON(value []byte) error { return m.UnmarshalText(bytes.Trim(value, `"`)) }

// DurationFlag is a length of time on the command line, such as 90m or 2d.
type DurationFlag time.Duration

// UnmarshalText refuses a negative duration.
func (d *DurationFlag) UnmarshalText(text []byte) error {
	parsed, ok := parseDuration(strings.TrimSpace(string(text)))
	if !ok {
		return fmt.Errorf("%q is not a length of time, such as 30s, 2h or 3d", text)
	}
	*d = DurationFlag(parsed)
	return nil
}

// parseDuration is time.ParseDuration with days, and without negative values.
func parseDuration(text string) (time.Duration, bool) {
	unit := time.Duration(1)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		text, unit = days+"h", 24
	}
	parsed, err := time.ParseDuration(text)
	return parsed * unit, err == nil && parsed >= 0 && parsed < math.MaxInt64/unit
}
