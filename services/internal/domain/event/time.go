package event

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/types/known/timestamppb"
)

const (
	// firstMillisecond is the smallest Unix time that is read as milliseconds. As milliseconds
	// it is in 1973, and as seconds it would be in 5138.
	firstMillisecond = 100_000_000_000
	// beyondAnyTime is after the year 9999 in milliseconds, and well within an int64.
	beyondAnyTime = 1e15
	maxTimeLength = 64
)

// The offsets without a colon are not RFC 3339, but strftime and PostgreSQL
// write them, and they can mean only one thing.
var layouts = []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07"}

// readOccurredAt lets both spellings of the field be given if they agree.
func (f *rawFields) readOccurredAt() (*timestamppb.Timestamp, error) {
	at, atErr := ParseTime("occurred_at", f.occurredAt)
	camel, camelErr := ParseTime("occurred_at", f.occurredAtCamel)
	if err := cmp.Or(atErr, camelErr); err != nil {
		return nil, err
	}
	if at != nil && camel != nil && !at.AsTime().Equal(camel.AsTime()) {
		return nil, timeError("is also given as occurredAt, with a different time")
	}
	return cmp.Or(camel, at), nil
}

// ParseTime reads a JSON string or number by the rules of occurred_at, and names field in its error.
func ParseTime(field string, value []byte) (*timestamppb.Timestamp, error) {
	if isAbsent(value) {
		return nil, nil
	}
	at, err := readTime(value)
	if invalid, ok := errors.AsType[*FieldError](err); ok {
		invalid.Field = field
	}
	return at, err
}

func readTime(value jsontext.Value) (*timestamppb.Timestamp, error) {
	switch {
	case value.Kind() != '"' && value.Kind() != '0':
		return nil, wrongKind("occurred_at", "an RFC 3339 string or a Unix time", value)
	case len(value) > maxTimeLength:
		return nil, timeError("is too long for a time, at %d bytes", len(value))
	case value.Kind() == '0':
		return readUnixTime(string(value))
	}
	return readDateTime(string(unquote(value)))
}

func readDateTime(text string) (*timestamppb.Timestamp, error) {
	plain, leap := withoutLeapSecond(strings.Replace(strings.ToUpper(text), " ", "T", 1))
	for _, layout := range layouts {
		parsed, err := time.Parse(layout, plain)
		if err != nil {
			continue
		}
		if at := timestamppb.New(parsed.Add(leap)); at.IsValid() {
			return at, nil
		}
		return nil, timeError("%q is outside the years 0001 to 9999", text)
	}
	return nil, timeError("%q is not an RFC 3339 time such as 2026-03-01T12:00:00Z; a Unix time goes without quotes", text)
}

// withoutLeapSecond rewrites second 60, which RFC 3339 has and package time has
// not, as second 59 and a second to add.
func withoutLeapSecond(text string) (string, time.Duration) {
	const at = len("2006-01-02T15:04")
	if len(text) > at && strings.HasPrefix(text[at:], ":60") {
		return text[:at] + ":59" + text[at+len(":60"):], time.Second
	}
	return text, 0
}

func readUnixTime(number string) (*timestamppb.Timestamp, error) {
	// The float is only for a range check, so that a huge exponent is never expanded.
	// A JSON number always parses, at worst to infinity.
	rough, _ := strconv.ParseFloat(number, 64)
	if math.Abs(rough) < 1e-10 {
		return &timestamppb.Timestamp{}, nil
	}
	if math.Abs(rough) < beyondAnyTime {
		if at := timestamppb.New(unixTime(splitNumber(number))); at.IsValid() {
			return at, nil
		}
	}
	return nil, timeError("%s is outside the years 0001 to 9999; a number must be Unix seconds or milliseconds", number)
}

// splitNumber returns a number's whole part and nine digits of its fraction,
// which is more than a float64 would keep.
func splitNumber(number string) (whole, billionths int64) {
	if whole, err := strconv.ParseInt(number, 10, 64); err == nil {
		return whole, 0
	}
	exact, _ := new(big.Rat).SetString(number)
	quotient, rest := new(big.Int).QuoRem(exact.Num(), exact.Denom(), new(big.Int))
	rest.Mul(rest, big.NewInt(1e9)).Quo(rest, exact.Denom())
	return quotient.Int64(), rest.Int64()
}

func unixTime(whole, billionths int64) time.Time {
	if whole >= firstMillisecond {
		return time.UnixMilli(whole).Add(time.Duration(billionths / 1000))
	}
	return time.Unix(whole, billionths)
}

func timeError(format string, args ...any) error {
	return &FieldError{Field: "occurred_at", Cause: fmt.Sprintf(format, args...)}
}
