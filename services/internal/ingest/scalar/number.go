// Package scalar appends decimals, floats, times and bytes to JSON, so that they look the same from every format.
package scalar

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
	"strconv"
)

// Printing a number takes more than linear time, and a scale of a few bytes can ask for billions of zeros.
const maxDecimalBytes, maxScale = 1000, 2000

// Decimal appends unscaled × 10^-scale as a string with all its digits. unscaled is big-endian two's complement.
func Decimal(out, unscaled []byte, scale int64) ([]byte, error) {
	if len(unscaled) > maxDecimalBytes || scale > maxScale || scale < -maxScale {
		return out, fmt.Errorf("a decimal has %d bytes and the scale %d; the limits are %d and %d", len(unscaled), scale, maxDecimalBytes, maxScale)
	}
	var room [20]byte
	digits, negative := bytes.CutPrefix(appendInteger(room[:0], unscaled), []byte("-"))
	out = append(out, '"')
	if negative {
		out = append(out, '-')
	}
	switch whole := len(digits) - int(scale); {
	case scale <= 0 && digits[0] == '0':
		out = append(out, '0')
	case scale <= 0:
		out = appendZeros(append(out, digits...), int(-scale))
	case whole > 0:
		out = append(append(append(out, digits[:whole]...), '.'), digits[whole:]...)
	default:
		out = append(appendZeros(append(out, "0."...), -whole), digits...)
	}
	return append(out, '"'), nil
}

func appendInteger(out, twosComplement []byte) []byte {
	negative := len(twosComplement) > 0 && twosComplement[0] >= 0x80
	if len(twosComplement) > 8 {
		n := new(big.Int).SetBytes(twosComplement)
		if negative {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(twosComplement))))
		}
		return n.Append(out, 10)
	}
	var n int64
	if negative {
		n = -1
	}
	for _, b := range twosComplement {
		n = n<<8 | int64(b)
	}
	return strconv.AppendInt(out, n, 10)
}

func appendZeros(out []byte, count int) []byte {
	for range count {
		out = append(out, '0')
	}
	return out
}

// Float appends the shortest number that reads back as the same float of that many bits. JSON has no number for NaN and
// the infinities, so they are strings, as in Protobuf's mapping.
func Float(out []byte, f float64, bits int) []byte {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return append(out, `"NaN"`...)
	case math.IsInf(f, 1):
		return append(out, `"Infinity"`...)
	case math.IsInf(f, -1):
		return append(out, `"-Infinity"`...)
	case size != 0 && (float32(size) < 1e-6 || float32(size) >= 1e21):
		return strconv.AppendFloat(out, f, 'e', -1, bits)
	}
	return strconv.AppendFloat(out, f, 'f', -1, bits)
}
