package control

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestAQueryNamesWhatPeopleMean(t *testing.T) {
	for typed, term := range map[string]string{
		"1042": "1042", " \u200b1042\u00a0\n": "1042", `"ord_1042",`: "ord_1042", "“Kim Lee”": "Kim Lee", "' a '": "a", `"a":"b"`: `"a":"b"`,
		"#1042": "1042", "order 1042": "1042", "Order #1042": "1042", "order#1042": "1042", "order no. 1042": "1042", `"order 1042"`: "1042",
		"order_id: ord_1042": "ord_1042", "Bestellung Nr. A-1042": "A-1042", `"quoted key"`: `"quoted key"`,
	} {
		q, err := parseQuery(typed)
		require.NoError(t, err)
		assert.Contains(t, q.terms, term, typed)
	}
	for _, whole := range []string{"ord1042", "order-1042", "Kim Lee", "12 Main Street", "Main Street 12", "#fff", "urn:order:1042"} {
		q, err := parseQuery(whole)
		require.NoError(t, err)
		assert.Equal(t, []string{whole}, q.terms)
	}
}

func TestAQueryMatchesPayloads(t *testing.T) {
	for typed, payloads := range map[string]map[string]bool{
		"order 1042": {
			`{"order_number":1042}`: true, `{"Order": {"id": "ord_1042"}}`: true, `"ORDER\u00a01042"`: true, `"your order 10425"`: true,
			`{"order_number":21042}`: false, `{"order_number":10425}`: false, `{"order":7,"total":1042}`: false, `{"total":1042}`: false,
		},
		"#1042":           {`1042`: true, `{"n":1042}`: true, `"#10425"`: true, `{"n":21042}`: false, `{"n":10425}`: false},
		"1042":            {`{"n":210425}`: true, `{"n":1043}`: false},
		`"name": "Kim",`:  {`{"name":"kim"}`: true, "{\"name\" :\n\"Kim\"}": true, `{"name":"Kimi"}`: false, `{"nick":"Kim"}`: false},
		"Kim Lee":         {`"kim lee"`: true, `["Kim Park","Jo Lee"]`: false},
		"total 1.5":       {`{"total":1.5}`: true, `{"total":125}`: false},
		`.*(100% [a-z]+_`: {`".*(100% [a-z]+_"`: true, `"100% a_"`: false},
	} {
		q, err := parseQuery(typed)
		require.NoError(t, err)
		for payload, matches := range payloads {
			assert.Equal(t, matches, q.text.In([]byte(payload)), "%s in %s", typed, payload)
		}
	}
}

func TestAQueryFindsAPayloadThatQuotesIt(t *testing.T) {
	part := rapid.OneOf(rapid.SampledFrom([]string{"order", "no.", " ", "#", ":", `"`, `"a"`, ",", "1042", "é", "<"}), rapid.StringN(1, 3, -1))
	rapid.Check(t, func(t *rapid.T) {
		typed := strings.ReplaceAll(strings.Join(rapid.SliceOfN(part, 1, 6).Draw(t, "parts"), ""), "\x00", "")
		q, err := parseQuery(typed)
		if err != nil {
			require.EqualError(t, err, "q: has nothing to search for")
			return
		}
		payload, err := json.Marshal("before " + typed + " after")
		require.NoError(t, err)
		// In JSON, other white space than the space is an escape, and no longer separates a member's name from its value.
		if !jsonMember.MatchString(q.terms[0]) || !strings.ContainsAny(typed, "\t\n\f\r") {
			assert.True(t, q.text.In(payload), "%s", payload)
		}
	})
}
