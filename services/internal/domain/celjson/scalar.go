package celjson

import (
	"bytes"
	"fmt"
	"strconv"
	"unicode/utf8"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"github.com/go-json-experiment/json/jsontext"
)

// verbatim is a number or a string whose CEL value would not give its bytes back, such as 19.90.
// CEL's functions do not know this type, so their operands must go through Plain.
type verbatim struct {
	ref.Val
	raw []byte
}

func (v *verbatim) String() string { return fmt.Sprint(v.Val) }

func (v *verbatim) IsZeroValue() bool {
	zeroer, ok := v.Val.(traits.Zeroer)
	return ok && zeroer.IsZeroValue()
}

// Plain returns a scalar as CEL's functions take it. It does not look inside a list or a map.
func Plain(value ref.Val) ref.Val {
	value = Comparable(value)
	if long, ok := value.(longInteger); ok {
		return types.NewErr("the integer %.40s has more than 64 bits", long)
	}
	return value
}

// Comparable is Plain for a value inside a list or a map, where CEL would take an error as equal to anything.
func Comparable(value ref.Val) ref.Val {
	if v, ok := value.(*verbatim); ok {
		return v.Val
	}
	return value
}

// Raw returns the bytes that a value was read from. It returns nil for a value that was computed, and for a scalar
// that has only one spelling.
func Raw(value ref.Val) []byte {
	switch v := value.(type) {
	case *verbatim:
		return v.raw
	case *object:
		return v.raw
	case *array:
		return v.raw
	}
	return nil
}

func (o *Options) number(raw []byte) ref.Val {
	if bytes.ContainsAny(raw, ".eE") {
		float, _ := strconv.ParseFloat(string(raw), 64) // Out of range, it is an infinity.
		return &verbatim{types.Double(float), raw}
	}
	if string(raw) == "-0" {
		return &verbatim{types.IntZero, raw}
	}
	if signed, err := strconv.ParseInt(string(raw), 10, 64); err == nil {
		return types.Int(signed)
	}
	if unsigned, err := strconv.ParseUint(string(raw), 10, 64); err == nil {
		return types.Uint(unsigned)
	}
	if o.BigIntegersAsStrings {
		return &verbatim{types.String(raw), raw}
	}
	return &verbatim{longInteger(raw), raw}
}

func text(quoted []byte) ref.Val {
	if isUnescaped(quoted) {
		return types.String(quoted[1 : len(quoted)-1])
	}
	return &verbatim{types.String(unquote(quoted)), quoted}
}

func isUnescaped(quoted []byte) bool { return bytes.IndexByte(quoted, '\\') < 0 && utf8.Valid(quoted) }

func unquote(quoted []byte) string {
	if isUnescaped(quoted) {
		return string(quoted[1 : len(quoted)-1])
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // Invalid Unicode becomes U+FFFD.
	return string(text)
}
