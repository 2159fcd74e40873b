package compat_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// awaitResponses waits until the response for each path has everything that the recorded one had.
func awaitResponses(t *testing.T, s *rig.System, responses map[string]json.RawMessage) {
	t.Helper()
	for path, was := range responses {
		rig.Until(t, path+" to answer as it did", func() ([]string, bool) {
			changes := differences("", was, []byte(s.Call(t, "GET "+path, "").Body))
			return changes, len(changes) == 0
		})
	}
}

// differences lists how is differs from was. New members of an object do not count.
func differences(at string, was, is json.RawMessage) (found []string) {
	if members, now, ok := decodeBoth[map[string]json.RawMessage](was, is); ok && members != nil && now != nil {
		for name, member := range members {
			found = append(found, differences(at+"."+name, member, now[name])...)
		}
		return found
	}
	if items, now, ok := decodeBoth[[]json.RawMessage](was, is); ok && len(items) > 0 && len(items) == len(now) {
		for i, item := range items {
			found = append(found, differences(fmt.Sprintf("%s[%d]", at, i), item, now[i])...)
		}
		return found
	}
	// Compare strings decoded, because JSON can escape them in several ways.
	if text, now, ok := decodeBoth[*string](was, is); ok && text != nil && now != nil && *text == *now || bytes.Equal(was, is) {
		return nil
	}
	return []string{fmt.Sprintf("%s was %s, and is %s", at, was, is)}
}

func decodeBoth[T any](a, b json.RawMessage) (first, second T, ok bool) {
	ok = json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil
	return first, second, ok
}

func TestDifferencesIgnoresOnlyNewMembers(t *testing.T) {
	const was = `{"a": [{"b": "<"}], "c": null, "d": {}}`
	for is, changes := range map[string]int{
		`{"a": [{"b": "\u003c", "new": 1}], "c": null, "d": {"new": 1}}`: 0,
		`{"a": [{"b": ">"}], "c": null, "d": {}}`:                        1,
		`{"a": [{"b": "<"}, {}], "c": "", "d": null}`:                    3,
		`{"a": [{"b": "<"}], "d": {}}`:                                   1,
	} {
		assert.Len(t, differences("", []byte(was), []byte(is)), changes, is)
	}
}
