package celjson_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/celjson"
)

func member(t *testing.T, document string, options celjson.Options) *celjson.Node {
	t.Helper()
	root, err := celjson.Parse([]byte(document), &options)
	require.NoError(t, err)
	a, err := root.Member("a")
	require.NoError(t, err)
	return a
}

func TestEveryValueKeepsItsBytes(t *testing.T) {
	items := []string{`{"z":1, "a" : 1.50}`, `[ [],2 ]`, `"\u00e9"`, `18446744073709551616`}
	list := "[ " + strings.Join(items, " ,\r\n\t") + "]"
	for _, lazyDepth := range []int{0, 1} {
		a := member(t, `{"a" : `+list+` }`, celjson.Options{LazyDepth: lazyDepth})
		require.Equal(t, list, string(a.Raw()))
		for i, want := range items {
			item, err := a.Item(i)
			require.NoError(t, err)
			require.Equal(t, want, string(item.Raw()))
		}
	}
}

func TestOptions(t *testing.T) {
	const big, duplicate, deep = `18446744073709551616`, `{"b": 1, "b": 2}`, `[[1]]`
	for _, test := range []struct {
		value, want string
		options     celjson.Options
	}{
		{big, "the integer " + big + " has more than 64 bits", celjson.Options{}},
		{big, big, celjson.Options{BigIntegersAsStrings: true}},
		{duplicate, "{b: 2}", celjson.Options{}},
		{duplicate, `{b: the member "b" is given twice, with different values}`, celjson.Options{RejectDuplicates: true}},
		{`{"b": 1, "b": 1}`, "{b: 1}", celjson.Options{RejectDuplicates: true}},
		{deep, "[[1]]", celjson.Options{}},
		{deep, "[[an expression can look only 2 levels into the data]]", celjson.Options{Name: "data", LazyDepth: 2}},
	} {
		require.Equal(t, test.want, member(t, `{"a": `+test.value+`}`, test.options).String())
	}
}
