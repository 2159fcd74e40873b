package event

import (
	"bytes"
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
)

func splitAtCommas(text string) []string {
	items := strings.Split(text, ",")
	for i, item := range items {
		items[i] = strings.TrimSpace(item)
	}
	return items
}

// itemsOf yields the items of a JSON array whose syntax has been checked. Any other value is its only item.
func itemsOf(value jsontext.Value) iter.Seq[jsontext.Value] {
	return func(yield func(jsontext.Value) bool) {
		decoder := jsontext.NewDecoder(bytes.NewBuffer(value), eventrule.JSONOptions...)
		if value.Kind() == '[' {
			_, _ = decoder.ReadToken()
		}
		for {
			// An error means that the list has ended.
			if item, err := decoder.ReadValue(); err != nil || !yield(item) {
				return
			}
		}
	}
}
