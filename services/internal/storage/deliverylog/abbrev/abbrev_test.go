package abbrev

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// TestMain makes the property tests repeatable. Pass -rapid.seed=0 for new inputs.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestExpandUndoesShorten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var known Known
		for i := range known {
			known[i] = rapid.StringMatching(`[a-c0-2é]{0,6}`).Draw(t, "known")
		}
		parts := []*rapid.Generator[string]{
			rapid.SampledFrom(words), rapid.SampledFrom(known[:]), rapid.Just(strings.Repeat("ü", 200)),
			rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }),
		}
		for _, a := range alphabets {
			parts = append(parts, rapid.StringOf(rapid.SampledFrom([]rune(a.characters))), rapid.Just(strings.Repeat(a.characters, 17)))
		}
		text := strings.Join(rapid.SliceOfN(rapid.OneOf(parts...), 0, 30).Draw(t, "parts"), "")

		expanded, err := Expand(Shorten(nil, []byte(text), known), known)
		require.NoError(t, err)
		require.Equal(t, text, string(expanded))
	})
}

func TestExpandRefusesWhatIsCutOff(t *testing.T) {
	for _, short := range []string{"\x80", "\x80\x02a", "\x81", "\x82\x08abc", "\x84\x18", "\xff"} {
		_, err := Expand([]byte(short), Known{})
		assert.ErrorIs(t, err, errDamaged, "%q", short)
	}
}

func TestStoredFormsKeepTheirMeaning(t *testing.T) {
	const storedWords, digest = 103, "c0c6c7f1d12f82c7"
	assert.Equal(t, digest, fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", words[:storedWords]))), "words may only be added at the end")
	assert.LessOrEqual(t, firstWord+len(words), 256)

	const short = "\xcaa\xce \x85 \x80\x03\u00e9\xff \x82\n\xed\xda\xeb\xfe\x10\x83\x16/ \xa60\n\xd1!\v\xb0\x00\xfe" +
		"\x84 \x10\x95\f\x11Q\x19\x11\x1d&\x12\xd92\x13\x95?TQHT\x1dUU\xd9a\x81\x80"
	text := "https://a.com dlv_1 é\xff deadbeef01 2026-03-01T12:00:00Z QUJDREVGR0hJSktMTU5PUFFSU1RVVldY\x80"
	expanded, err := Expand([]byte(short), Known{"dlv_1"})
	require.NoError(t, err)
	assert.Equal(t, text, string(expanded))
}
