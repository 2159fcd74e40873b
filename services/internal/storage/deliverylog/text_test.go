package deliverylog_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

func TestTextHasAnAnchorAndAPatternOnlyIfItNeedsOne(t *testing.T) {
	for text, want := range map[string]struct {
		anchor     string
		hasPattern bool
	}{
		"Order-1042": {"order-1042", false}, "a.b*(c)": {"a.b*(c)", false}, "Jürgen": {"rgen", true}, "a/Path": {"path", true}, "東京": {"", true},
	} {
		got := deliverylog.NewText(text)
		assert.Equal(t, want.anchor, got.Anchor, text)
		assert.Equal(t, want.hasPattern, got.Pattern != "", text)
	}
}

// escapeAll writes text as the most cautious JSON encoder does.
func escapeAll(text, hexFormat string) []byte {
	var escaped []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < ' ' || unit > '~' || strings.ContainsRune("\"\\/<>&='+`", rune(unit)) {
			escaped = fmt.Appendf(escaped, hexFormat, unit)
		} else {
			escaped = append(escaped, byte(unit))
		}
	}
	return escaped
}

func TestTextIsFoundInAnyCaseAndAnyEscaping(t *testing.T) {
	characters := rapid.SampledFrom([]rune("aAzZ09 -_.*%()[]{}|^$?\"\\/<>&='+`\n\t\x01üÜéЖσΣ東🛒\u2028"))
	rapid.Check(t, func(t *rapid.T) {
		wanted := rapid.StringOfN(characters, 1, 8, -1).Draw(t, "text")
		change := rapid.SampledFrom([]func(rune) rune{unicode.ToLower, unicode.ToUpper}).Draw(t, "case")
		value := rapid.StringOf(characters).Draw(t, "before") + strings.Map(change, wanted) + rapid.StringOf(characters).Draw(t, "after")
		usual, err := json.Marshal(value)
		require.NoError(t, err)

		text := deliverylog.NewText(wanted)
		for _, payload := range [][]byte{usual, bytes.ReplaceAll(usual, []byte("/"), []byte(`\/`)), escapeAll(value, `\u%04x`), escapeAll(value, `\u%04X`)} {
			require.True(t, text.In(payload), "%s", payload)
			require.Contains(t, strings.ToLower(string(payload)), text.Anchor)
		}
	})
}

func TestPlainTextIsFoundOnlyWhereItIs(t *testing.T) {
	characters := rapid.SampledFrom([]rune("aAzZ@[{.*üÜ"))
	rapid.Check(t, func(t *rapid.T) {
		wanted := rapid.StringOfN(characters, 1, 3, -1).Draw(t, "text")
		text := deliverylog.NewText(wanted)
		// One Text reads many payloads, and must keep nothing of the earlier ones.
		for _, payload := range rapid.SliceOfN(rapid.StringOfN(characters, 0, 40, -1), 1, 5).Draw(t, "payloads") {
			require.Equal(t, strings.Contains(strings.ToLower(payload), strings.ToLower(wanted)), text.In([]byte(payload)), payload)
		}
	})
}

func TestOnlyASCIILettersAreLowered(t *testing.T) {
	for anchor := byte(' '); anchor <= '~'; anchor++ {
		text := deliverylog.NewText(string(anchor))
		for c := range 256 {
			want := c < utf8.RuneSelf && strings.EqualFold(string(rune(c)), string(anchor))
			payload := append(bytes.Repeat([]byte{0xff}, c%17), byte(c))
			require.Equal(t, want, text.In(payload), "%q in %q", anchor, payload)
		}
	}
}
