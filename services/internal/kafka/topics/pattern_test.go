package topics_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

func TestAPatternMatchesWholeNamesOfOthersTopics(t *testing.T) {
	names := []string{"shop.orders", "shop.orders.dlq", "my.shop.orders", "refunds", "acme.events", "acme.retry.2.5s", "acme.orders", "__consumer_offsets", "_schemas"}
	for text, want := range map[string][]string{
		`shop\.\w+`:           {"shop.orders"},
		`^shop\..*$`:          {"shop.orders", "shop.orders.dlq"},
		`shop.orders|refunds`: {"shop.orders", "refunds"},
		`\Qshop.orders`:       {"shop.orders"},
		`(?i)REFUNDS`:         {"refunds"},
		`acme\..*`:            {"acme.orders"},
		`_.*`:                 {"_schemas"},
		`.*`:                  {"shop.orders", "shop.orders.dlq", "my.shop.orders", "refunds", "acme.orders"},
	} {
		pattern, err := topics.ParsePattern(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !pattern.Matches(name, "acme") }), text)
	}
}

func TestAGlobIsRefusedWithAdvice(t *testing.T) {
	for glob, want := range map[string]string{
		"orders-*": `only repeats the "-"`, `shop\.*`: `only repeats the "."`, "*.orders": "missing argument", "shop.**": "nested repetition",
		"shop.{a,b}": `no topic has "{"`, "a,b": `no topic has ","`, "/shop.+/": `no topic has "/"`,
	} {
		_, err := topics.ParsePattern(glob)
		require.ErrorContains(t, err, want, glob)
		assert.ErrorContains(t, err, "not a glob")
	}
}

func TestADotThatMatchesALetterLooksUnmeant(t *testing.T) {
	for text, want := range map[string][]string{
		`shop.*`: {"shopify"}, `^shop.+$`: {"shopify"}, `shop\.eu.*`: {"shop.europe"}, `shop\..*`: {}, `shop\w*`: {}, `.*`: {},
	} {
		pattern, err := topics.ParsePattern(text)
		require.NoError(t, err, text)
		names := []string{"shop", "shop.eu", "shop.europe", "shop-eu", "shop2", "shopify"}
		assert.Equal(t, want, slices.DeleteFunc(names, func(name string) bool { return !pattern.LooksUnintended(name) }), text)
	}
}

// An ACL on the stems must cover every topic that the pattern matches.
func TestEveryMatchBeginsWithAStem(t *testing.T) {
	parts := rapid.SampledFrom([]string{"a", "ab", "b", ".", "+", "?", "|", "(a|bb)", "(ab|)", "^", "[ab]", "(?i)"})
	rapid.Check(t, func(t *rapid.T) {
		pattern, err := topics.ParsePattern(strings.Join(rapid.SliceOfN(parts, 1, 4).Draw(t, "pattern"), ""))
		if err != nil || pattern.Stems() == nil {
			return
		}
		for _, name := range rapid.SliceOfN(rapid.StringMatching("[abA]{1,4}"), 30, 30).Draw(t, "names") {
			covered := slices.ContainsFunc(pattern.Stems(), func(stem string) bool { return strings.HasPrefix(name, stem) })
			require.True(t, covered || !pattern.Matches(name, "acme"), name)
		}
	})
}
