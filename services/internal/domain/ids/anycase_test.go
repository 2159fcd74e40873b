package ids_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

func TestStartsCoverAnIDInAnyCase(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		id := ids.Event.Derive(time.UnixMilli(rapid.Int64Range(0, 1<<42).Draw(t, "time")), rapid.Int64().Draw(t, "sequence"))
		var typed string
		for _, c := range strings.Split(id, "") {
			typed += rapid.SampledFrom([]string{strings.ToLower(c), strings.ToUpper(c)}).Draw(t, "character")
		}
		starts := ids.Event.PrefixesInAnyCase(typed)
		require.LessOrEqual(t, len(starts), 64)
		require.True(t, slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(id, start) }))
	})
}

func TestOtherTextHasNoStarts(t *testing.T) {
	id := ids.Event.New(time.Now())
	for _, text := range []string{"", "evt_", id + "0", id[:len(id)-1] + "%", id[:len(id)-2] + "é", ids.Delivery.New(time.Now())} {
		assert.Empty(t, ids.Event.PrefixesInAnyCase(text), text)
	}
}
