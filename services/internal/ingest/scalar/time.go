package scalar

import (
	"strconv"
	"time"
)

// Timestamp appends the time that is n units after 1970, in RFC 3339 and UTC.
func Timestamp(out []byte, n int64, unit time.Duration) []byte { return Time(out, after1970(n, unit)) }

// Time appends t in RFC 3339 and UTC.
func Time(out []byte, t time.Time) []byte {
	return append(appendDateTime(append(out, '"'), t.UTC()), 'Z', '"')
}

// LocalTimestamp is Timestamp for a time whose zone is not known, so it names none.
func LocalTimestamp(out []byte, n int64, unit time.Duration) []byte {
	return append(appendDateTime(append(out, '"'), after1970(n, unit)), '"')
}

// Date appends the day that is that many days after 1970, such as "2026-03-01".
func Date(out []byte, days int32) []byte {
	return append(appendDate(append(out, '"'), time.Unix(int64(days)*24*60*60, 0).UTC()), '"')
}

// TimeOfDay appends n units after midnight, such as "12:30:00.250". MySQL's times may be negative or longer than a day.
func TimeOfDay(out []byte, n int64, unit time.Duration) []byte {
	out = append(out, '"')
	size, perSecond := uint64(n), uint64(time.Second/unit)
	if n < 0 {
		out, size = append(out, '-'), -size
	}
	seconds := int64(size / perSecond)
	return append(appendClock(out, seconds, int64(size%perSecond)*int64(unit)), '"')
}

// Period appends an ISO 8601 duration, such as "P1M2DT3.500S".
func Period(out []byte, months, days, milliseconds uint32) []byte {
	out = strconv.AppendInt(append(out, `"P`...), int64(months), 10)
	out = strconv.AppendInt(append(out, 'M'), int64(days), 10)
	out = strconv.AppendInt(append(out, "DT"...), int64(milliseconds/1000), 10)
	return append(appendFraction(out, int64(milliseconds%1000)*1e6), 'S', '"')
}

func after1970(n int64, unit time.Duration) time.Time {
	perSecond := int64(time.Second / unit)
	return time.Unix(n/perSecond, n%perSecond*int64(unit)).UTC()
}

func appendDateTime(out []byte, t time.Time) []byte {
	hour, minute, second := t.Clock()
	return appendClock(append(appendDate(out, t), 'T'), int64(hour*3600+minute*60+second), int64(t.Nanosecond()))
}

// appendDate gives a year outside RFC 3339's range a sign, as ISO 8601 does. Databases use such years for "never".
func appendDate(out []byte, t time.Time) []byte {
	year, month, day := t.Date()
	switch {
	case year < 0:
		out, year = append(out, '-'), -year
	case year > 9999:
		out = append(out, '+')
	}
	out = appendPadded(out, int64(year), 1000)
	out = appendPadded(append(out, '-'), int64(month), 10)
	return appendPadded(append(out, '-'), int64(day), 10)
}

func appendClock(out []byte, seconds, nanoseconds int64) []byte {
	out = appendPadded(out, seconds/3600, 10)
	out = appendPadded(append(out, ':'), seconds/60%60, 10)
	out = appendPadded(append(out, ':'), seconds%60, 10)
	return appendFraction(out, nanoseconds)
}

// appendFraction writes 0, 3, 6 or 9 digits, as Protobuf's mapping does.
func appendFraction(out []byte, nanoseconds int64) []byte {
	switch {
	case nanoseconds == 0:
		return out
	case nanoseconds%1e6 == 0:
		return appendPadded(append(out, '.'), nanoseconds/1e6, 100)
	case nanoseconds%1e3 == 0:
		return appendPadded(append(out, '.'), nanoseconds/1e3, 100_000)
	}
	return appendPadded(append(out, '.'), nanoseconds, 100_000_000)
}

// appendPadded writes n with at least as many digits as like, a power of ten.
func appendPadded(out []byte, n, like int64) []byte {
	for ; like > n && like > 1; like /= 10 {
		out = append(out, '0')
	}
	return strconv.AppendInt(out, n, 10)
}
