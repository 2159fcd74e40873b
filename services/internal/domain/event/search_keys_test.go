package event_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/event"
)

func withMember(member string) event.Message {
	return event.FromValue([]byte(`{"tenant": "acme", "type": "paid", "data": 1, ` + member + `}`))
}

func TestSearchKeysAreReadAsProducersWriteThem(t *testing.T) {
	longest := strings.Repeat("é", 128)
	for member, want := range map[string][]string{
		`"search_keys": ["A-1042", "k\u00f6ln, 5"]`:              {"A-1042", "köln, 5"},
		`"search_keys": [1042, 123456789012345678901234, 19.90]`: {"1042", "123456789012345678901234", "19.90"},
		`"search_keys": [null, "", " ", "a"]`:                    {"a"},
		`"search_keys": "a, b"`:                                  {"a, b"},
		`"search_keys": 1042`:                                    {"1042"},
		`"search_keys": null`:                                    nil,
		`"search_keys": []`:                                      nil,
		`"searchKeys": ["` + longest + `"]`:                      {longest},
		`"specversion": "1.0", "searchkeys": "a, b,"`:            {"a", "b"},
		`"specversion": "1.0", "searchkeys": "[\"a, b\", 7]"`:    {"a, b", "7"},
		`"specversion": "1.0", "searchkeys": "[draft] 7"`:        {"[draft] 7"},
		`"specversion": "1.0", "searchkeys": 1042`:               {"1042"},
		`"specversion": "1.0", "search_keys": ["a, b"]`:          {"a, b"},
	} {
		e, err := withMember(member).Parse()
		require.NoError(t, err, member)
		assert.Equal(t, want, e.GetSearchKeys(), member)
	}

	e, err := event.FromValue([]byte(`{"Tenant": "acme", "Type": "paid", "Data": 1, "SearchKeys": ["a"]}`)).Parse()
	require.NoError(t, err)
	assert.Equal(t, []string{"a"}, e.GetSearchKeys())

	header := http.Header{"Ce-Specversion": {"1.0"}, "Ce-Tenant": {"acme"}, "Ce-Type": {"paid"}, "Ce-Searchkeys": {"1042,K%C3%B6ln"}}
	e, err = event.FromRequest(header, []byte("1")).Parse()
	require.NoError(t, err)
	assert.Equal(t, []string{"1042", "Köln"}, e.GetSearchKeys())
}

func TestBadSearchKeysAreExplained(t *testing.T) {
	for keys, cause := range map[string]string{
		`[1,2,3,4,5,6,7,8,9,10,11]`:                 "has 11 keys; the limit is 10",
		`["a", "` + strings.Repeat("é", 129) + `"]`: "key 2 has 129 characters; the limit is 128",
		`["a\u0000"]`:  "key 1 contains a NUL character",
		"[\"a\xff\"]":  "key 1 is not valid UTF-8",
		`{"order": 1}`: "must be a list of strings, not an object",
		`true`:         "must be a list of strings, not true",
		`[["a"]]`:      "each key must be a string or a number, not an array",
	} {
		for _, format := range []string{"", `"specversion": "1.0", `} {
			_, err := withMember(format + `"search_keys": ` + keys).Parse()
			assert.EqualError(t, err, "search_keys: "+cause)
		}
	}
}

func TestJSONAndProtobufAgreeOnSearchKeys(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOfN(rapid.OneOf(rapid.StringN(0, 3, -1), rapid.StringOfN(rapid.RuneFrom([]rune("aé🛒")), 127, 129, -1)), 0, 12).Draw(t, "keys")
		list, err := json.Marshal(keys)
		require.NoError(t, err)
		encoded, err := proto.Marshal(&hookferryv1.Event{Tenant: "acme", Type: "paid", Data: []byte("1"), SearchKeys: keys})
		require.NoError(t, err)

		fromJSON, jsonErr := withMember(`"search_keys": ` + string(list)).Parse()
		fromProto, protoErr := event.ParseProto(encoded)
		require.Equal(t, protoErr, jsonErr)
		require.True(t, slices.Equal(fromProto.GetSearchKeys(), fromJSON.GetSearchKeys()))
		require.NoError(t, eventrule.CheckSearchKeys(fromJSON.GetSearchKeys()))
	})
}
