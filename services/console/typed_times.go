package console

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
)

var (
	typedAge  = regexp.MustCompile(`^(\d{1,4}) ?(s|m|min|h|d)(?: ago)?$`)
	typedTime = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?)? ?(Z|UTC|[+-]\d\d:\d\d)?$`)
	ageUnits  = map[string]time.Duration{"s": time.Second, "m": time.Minute, "min": time.Minute, "h": time.Hour, "d": 24 * time.Hour}
)

// parseTypedTime takes an age, or a time with its zone. It never guesses a zone, because a repair that is hours off does harm.
func parseTypedTime(field, text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if age := typedAge.FindStringSubmatch(strings.ToLower(text)); age != nil {
		amount, _ := strconv.Atoi(age[1])
		return now.Add(-time.Duration(amount) * ageUnits[age[2]]), nil
	}
	cause := fmt.Sprintf("%.40q is neither a time such as 2026-03-01 12:00 UTC nor an age such as 40m", text)
	if parts := typedTime.FindStringSubmatch(strings.ToUpper(text)); parts != nil && parts[4] == "" {
		cause = "add the time zone: UTC, or an offset such as +01:00"
	} else if parts != nil {
		clock, zone := cmp.Or(parts[2], "00:00")+cmp.Or(parts[3], ":00"), strings.Replace(parts[4], "UTC", "Z", 1)
		if at, err := time.Parse(time.RFC3339, parts[1]+"T"+clock+zone); err == nil {
			return at, nil
		}
	}
	return time.Time{}, &control.FieldError{Field: field, Cause: cause}
}

// formatTypedTime writes what parseTypedTime reads back exactly.
func formatTypedTime(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format("2006-01-02 15:04:05.999 UTC")
}
