package celjson_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"cel.dev/cel-go/common/types/traits"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/celjson"
)

// FuzzParse compares the place of every value with where encoding/json finds it.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		` {"a" : [1,-2.5e3 , true,null], "b\"\\": {"": "\\", "c": "}]\\\"["}, "a": [[],{}], "\u0064":0}` + "\n", `[ "\\\\" ,"\"" ]`, `7`, `"a"`, `{"a":}`, `[1] 2`, ``,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, document []byte) {
		for _, lazyDepth := range []int{0, len(document) + 1} {
			root, err := celjson.Parse(document, &celjson.Options{LazyDepth: lazyDepth})
			require.Equal(t, json.Valid(document), err == nil, err)
			if err == nil {
				requireSameParts(t, bytes.TrimSpace(document), root)
			}
		}
	})
}

func requireSameParts(t *testing.T, want json.RawMessage, got *celjson.Node) {
	require.Equal(t, string(want), string(bytes.TrimSpace(got.Raw())))
	var members map[string]json.RawMessage
	var items []json.RawMessage
	switch want[0] {
	case '{':
		require.NoError(t, json.Unmarshal(want, &members))
	case '[':
		require.NoError(t, json.Unmarshal(want, &items))
	default:
		return
	}
	require.EqualValues(t, len(members)+len(items), got.Value().(traits.Sizer).Size())
	for name, value := range members {
		member, err := got.Member(name)
		require.NoError(t, err)
		requireSameParts(t, value, member)
	}
	for i, value := range items {
		item, err := got.Item(i)
		require.NoError(t, err)
		requireSameParts(t, value, item)
	}
}
