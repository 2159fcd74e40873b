package consumer

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// Whatever the metadata, its spans are in order beyond the commit, and can be written again.
func FuzzDecodeHint(f *testing.F) {
	f.Add(int64(7), encodeHint(7, []span{{9, 12}, {300, 70_000}}, maxHintBytes))
	f.Add(int64(0), encodeHint(0, []span{{1, math.MaxInt64}}, maxHintBytes))
	f.Add(int64(-1), hintPrefix)

	f.Fuzz(func(t *testing.T, committed int64, metadata string) {
		finished, at := decodeHint(committed, metadata), committed
		for _, s := range finished {
			require.True(t, at <= s.start && s.start <= s.end, finished)
			at = s.end
		}
		if len(finished) > 0 {
			require.Empty(t, decodeHint(committed^1, metadata), "it holds for one offset only")
			requireRoundTrip(t, committed, finished)
		}
	})
}

// Any spans come back as they were, or as many of the first as Kafka has room for.
func FuzzEncodeHint(f *testing.F) {
	f.Add(uint32(7), uint8(0), []byte{1, 2, 200, 3})
	f.Add(uint32(0), uint8(31), bytes.Repeat([]byte{255}, 600))

	f.Fuzz(func(t *testing.T, committed uint32, scale uint8, distances []byte) {
		var finished []span
		for at := int64(committed); len(distances) >= 2; distances = distances[2:] {
			start := at + 1 + int64(distances[0])<<(scale%32)
			at = start + 1 + int64(distances[1])<<(scale%32)
			finished = append(finished, span{start, at})
		}
		requireRoundTrip(t, int64(committed), finished)
	})
}

func requireRoundTrip(t *testing.T, committed int64, finished []span) {
	t.Helper()
	const kafkaLimit, nearlyFull = 4096, 3500
	hint := encodeHint(committed, finished, maxHintBytes)
	require.Less(t, len(hint), kafkaLimit)
	again := decodeHint(committed, hint)
	if len(hint) > nearlyFull {
		require.NotEmpty(t, again)
		finished = finished[:len(again)]
	}
	require.True(t, slices.Equal(finished, again), "%v came back as %v", finished, again)
}
