package consumer

import (
	"encoding/base64"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"
	"pgregory.net/rapid"
)

// Owners follow each other. Each reads some way into a log that has gaps, finishes
// some of what it was given, and leaves only its commit to the next.
func TestEachOwnerIsGivenExactlyWhatIsUnfinished(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log := rapid.SliceOfNDistinct(rapid.Int64Range(0, 60), 1, 40, rapid.ID).Draw(t, "offsets")
		slices.Sort(log)
		finished := map[int64]bool{}
		committed, hint := unknownOffset, ""

		for range 4 {
			l := &loop{partitions: map[partitionKey]*partition{}}
			p := l.newPartition(partitionKey{}, committed, hint)
			start, _ := slices.BinarySearch(log, committed.Offset)
			var tasks []*Task
			for _, offset := range log[start:rapid.IntRange(start, len(log)).Draw(t, "read up to")] {
				task := p.add(&kgo.Record{Offset: offset})
				require.Equal(t, finished[offset], task == nil, "offset %d", offset)
				if task != nil {
					tasks = append(tasks, task)
				}
			}
			for _, task := range rapid.Permutation(tasks).Draw(t, "order")[:rapid.IntRange(0, len(tasks)).Draw(t, "finish")] {
				task.Done()
				task.Done()
				finished[task.Offset] = true
			}

			var spans []span
			committed, spans = p.position()
			hint = encodeHint(committed.Offset, spans, maxHintBytes)
			for _, offset := range log {
				require.True(t, offset >= committed.Offset || finished[offset], "offset %d was passed over", offset)
			}
			p.fence()
			require.Zero(t, l.busy)
		}
	})
}

func TestAnUnreadableHintSkipsNothing(t *testing.T) {
	packed := func(varints ...byte) string { return hintPrefix + base64.RawStdEncoding.EncodeToString(varints) }
	require.Equal(t, []span{{6, 8}}, decodeHint(5, packed(5, 1, 2)))

	for name, metadata := range map[string]string{
		"empty":            "",
		"another client's": "member-1",
		"only the prefix":  hintPrefix,
		"not base64":       hintPrefix + "!",
		"another offset":   packed(4, 1, 2),
		"half a span":      packed(5, 1),
		"half a varint":    packed(5, 1, 0x80),
		"overflow":         packed(5, 1, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f),
	} {
		assert.Empty(t, decodeHint(5, metadata), name)
	}
}
