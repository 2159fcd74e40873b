package event

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
)

const searchKeysField = "search_keys"

// searchKeysAttribute is the name in a CloudEvent, which allows only letters and digits there.
const searchKeysAttribute = "searchkeys"

// SearchKeys drops the blank keys, and checks the others.
func SearchKeys(written []string) ([]string, error) {
	keys := eventrule.WithoutBlankKeys(written)
	return keys, eventrule.CheckSearchKeys(keys)
}

// readSearchKeys takes a list of keys, or one key. A number is kept as it was written.
func readSearchKeys(value jsontext.Value) ([]string, error) {
	if isAbsent(value) {
		return nil, nil
	}
	if value.Kind() == '{' || value.Kind() == 't' || value.Kind() == 'f' {
		return nil, wrongKind(searchKeysField, "a list of strings", value)
	}
	var keys []string
	for item := range itemsOf(value) {
		switch {
		case isAbsent(item):
		case item.Kind() == '"':
			keys = append(keys, string(unquote(item)))
		case item.Kind() == '0':
			keys = append(keys, string(item))
		default:
			return nil, &FieldError{Field: searchKeysField, Cause: "each key must be a string or a number, not " + describe(item.Kind())}
		}
	}
	return SearchKeys(keys)
}

// readCloudSearchKeys also takes a string that holds a list, as JSON or with commas, because a CloudEvent's attribute cannot be a list.
func readCloudSearchKeys(value jsontext.Value) ([]string, error) {
	if isAbsent(value) || value.Kind() != '"' {
		return readSearchKeys(value)
	}
	text := bytes.TrimSpace(unquote(value))
	if list := jsontext.Value(text); list.Kind() == '[' && list.IsValid() {
		return readSearchKeys(list)
	}
	return SearchKeys(splitAtCommas(string(text)))
}
