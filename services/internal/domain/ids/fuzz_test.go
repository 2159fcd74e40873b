package ids_test

import (
	"strings"
	"testing"

	"github.com/segmentio/ksuid"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// A cursor is an id. It is valid exactly if the KSUID library gives it back, and valid ones sort as their bytes do.
func FuzzCursor(f *testing.F) {
	f.Add(ids.Delivery.Derive(noon, 1))
	f.Add("dlv_" + ksuid.Max.String())
	f.Add("dlv_" + strings.Repeat("z", 27))
	f.Add("dlv_" + strings.Repeat("0", 26) + "\x00")
	floor := ids.Delivery.Floor(noon)
	parsedFloor, err := ksuid.Parse(floor[len(ids.Delivery):])
	require.NoError(f, err)

	f.Fuzz(func(t *testing.T, cursor string) {
		text, hasPrefix := strings.CutPrefix(cursor, string(ids.Delivery))
		parsed, err := ksuid.Parse(text)
		valid := hasPrefix && err == nil && parsed.String() == text
		require.Equal(t, valid, ids.Delivery.Valid(cursor))
		at, hasTime := ids.Delivery.Time(cursor)
		require.Equal(t, valid, hasTime)
		if valid {
			require.False(t, at.Before(parsed.Time()))
			require.Equal(t, ksuid.Compare(parsed, parsedFloor), strings.Compare(cursor, floor))
		}
	})
}
