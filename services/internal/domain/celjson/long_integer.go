package celjson

import (
	"fmt"
	"reflect"
	"strconv"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

// longInteger is the digits of an integer beyond 64 bits. It can only be tested for equality.
type longInteger string

// maxFloatDigits is the length of the longest integer that a float can be near.
const maxFloatDigits = 310

// longIntegerType is not int, so that no function takes one for a types.Int.
var longIntegerType = types.NewOpaqueType("long_integer")

func (n longInteger) Type() ref.Type { return longIntegerType }
func (n longInteger) Value() any     { return string(n) }

func (n longInteger) Equal(other ref.Val) ref.Val {
	if fraction, ok := other.(types.Double); ok && len(n) <= maxFloatDigits {
		rounded, _ := strconv.ParseFloat(string(n), 64)
		return types.Bool(rounded == float64(fraction))
	}
	digits, isLong := other.(longInteger)
	return types.Bool(isLong && n == digits)
}

func (n longInteger) ConvertToType(to ref.Type) ref.Val {
	if to == types.TypeType {
		return types.IntType
	}
	return Plain(n)
}

func (n longInteger) ConvertToNative(reflect.Type) (any, error) {
	return nil, fmt.Errorf("%v", Plain(n))
}

// LongDigits returns the length of a Comparable integer beyond 64 bits, and 0 for any other value.
func LongDigits(value ref.Val) int {
	long, _ := value.(longInteger)
	return len(long)
}
