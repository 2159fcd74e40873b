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
	unit := time.Duration(1)
	if days, ok := strings.CutSuffix(given, "d"); ok {
		given, unit = days+"h", 24
	}
	if age, err := time.ParseDuration(given); err == nil && age >= 0 && age < math.MaxInt64/unit {
		m.Time = time.Now().Add(-age * unit)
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
