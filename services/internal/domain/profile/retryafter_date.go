package profile

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

var (
	// dateExtras add nothing to a date: its weekday, and JavaScript's name for the offset.
	dateExtras = regexp.MustCompile(`^(MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*,? *| \(.*\)$`)
	zoneName   = regexp.MustCompile(` ([A-Z]{2,4})( \d{4})?$`)
	// zoneHours leaves out the names that several zones share, such as CST, IST and BST.
	zoneHours = map[string]int{
		"GMT": 0, "UTC": 0, "UT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9,
		"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
	}

	// httpLayouts are in GMT if they name no zone, as HTTP's own dates are. isoLayouts may then be in local time.
	httpLayouts = []string{
		"2 Jan 2006 15:04:05", "2 Jan 2006 15:04", "2 Jan 06 15:04:05", "2 January 2006 15:04:05", "2-Jan-2006 15:04:05", "2-Jan-06 15:04:05",
		"Jan 2 15:04:05 2006", "Jan 2 2006 15:04:05",
	}
	isoLayouts    = []string{"2006-01-02T15:04:05", "2006-01-02 15:04:05"}
	offsetLayouts = []string{"Z07:00", "Z0700", " Z07:00", " Z0700", " GMT-0700", " GMT-07:00"}
)

// parseDate returns the zero time for anything but a date with a known zone.
func parseDate(text string) time.Time {
	text = dateExtras.ReplaceAllString(strings.ToUpper(text), "")
	var zone *time.Location
	if name := zoneName.FindStringSubmatch(text); name != nil {
		if hours, known := zoneHours[name[1]]; known {
			zone = time.FixedZone("", hours*60*60)
		}
	}
	bare := zoneName.ReplaceAllString(text, "$2")
	for _, layout := range slices.Concat(httpLayouts, isoLayouts) {
		for _, offset := range offsetLayouts {
			if date, err := time.Parse(layout+offset, bare); err == nil {
				return date
			}
		}
	}
	switch {
	case zone != nil:
		return parseIn(zone, bare, slices.Concat(httpLayouts, isoLayouts))
	case bare == text:
		return parseIn(time.UTC, text, httpLayouts)
	}
	return time.Time{}
}

func parseIn(zone *time.Location, text string, layouts []string) time.Time {
	for _, layout := range layouts {
		if date, err := time.ParseInLocation(layout, text, zone); err == nil {
			return date
		}
	}
	return time.Time{}
}
