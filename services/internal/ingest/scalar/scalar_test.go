package scalar

import (
	"math"
	"math/big"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestADecimalKeepsItsValueAndScale(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		unscaled, scale := rapid.SliceOfN(rapid.Byte(), 0, 20).Draw(t, "unscaled"), rapid.IntRange(-5, 60).Draw(t, "scale")
		n := new(big.Int)
		for i, b := range unscaled {
			digit := int64(b)
			if i == 0 {
				digit = int64(int8(b))
			}
			n.Add(n.Lsh(n, 8), big.NewInt(digit))
		}
		want, _ := new(big.Rat).SetString(n.String() + "e" + strconv.Itoa(-scale))
		got, err := Decimal(nil, unscaled, int64(scale))
		require.NoError(t, err)
		require.Equal(t, strconv.Quote(want.FloatString(max(scale, 0))), string(got))
	})
}

func TestATimestampReadsBackAsRFC3339(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		micros := rapid.Int64Range(-62e15, 253e15).Draw(t, "micros")
		var got time.Time
		require.NoError(t, got.UnmarshalJSON(Timestamp(nil, micros, time.Microsecond)))
		require.Equal(t, micros, got.UnixMicro())
	})
}

func TestAFloatReadsBackAsItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := rapid.Float32().Draw(t, "f")
		got, err := strconv.ParseFloat(string(Float(nil, float64(f), 32)), 32)
		require.NoError(t, err)
		require.Equal(t, math.Float32bits(f), math.Float32bits(float32(got)))
	})
}

func TestForms(t *testing.T) {
	for want, got := range map[string][]byte{
		`"1969-12-31T23:59:59.999Z"`:       Timestamp(nil, -1, time.Millisecond),
		`"1970-01-01T00:00:01Z"`:           Timestamp(nil, 1e6, time.Microsecond),
		`"1970-01-01T00:00:00.000010Z"`:    Timestamp(nil, 10, time.Microsecond),
		`"2262-04-11T23:47:16.854775807Z"`: Timestamp(nil, math.MaxInt64, time.Nanosecond),
		`"+292278994-08-17T07:12:55.807Z"`: Timestamp(nil, math.MaxInt64, time.Millisecond),
		`"1970-01-01T00:00:00.500"`:        LocalTimestamp(nil, 500, time.Millisecond),
		`"0001-01-01"`:                     Date(nil, -719162),
		`"-0001-12-31"`:                    Date(nil, -719529),
		`"24:00:00"`:                       TimeOfDay(nil, 86400e6, time.Microsecond),
		`"-838:59:59.001"`:                 TimeOfDay(nil, -3020399001, time.Millisecond),
		`"P14M2DT3.040S"`:                  Period(nil, 14, 2, 3040),
		`0.1`:                              Float(nil, float64(float32(0.1)), 32),
		`100000000000000000000`:            Float(nil, 1e20, 64),
		`1e+300`:                           Float(nil, 1e300, 64),
		`"NaN"`:                            Float(nil, math.NaN(), 64),
		`"Infinity"`:                       Float(nil, math.Inf(1), 32),
		`"-Infinity"`:                      Float(nil, math.Inf(-1), 64),
	} {
		assert.Equal(t, want, string(got))
	}
}
