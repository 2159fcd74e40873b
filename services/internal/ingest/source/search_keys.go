package source

import (
	"cel.dev/cel-go/cel"

	"github.com/hookferry/hookferry/services/internal/domain/event"
)

var searchKeyTypes = withLists(cel.StringType, cel.IntType, cel.UintType, cel.DoubleType)

// keyExpressions together give an event's search keys. Each gives one key or a list.
type keyExpressions []*expression

// set leaves the record's own keys if the expressions give none.
func (all keyExpressions) set(keys *[]string, in *input) error {
	var written []string
	for _, e := range all {
		items, _, err := e.items(in)
		if err != nil {
			return err
		}
		for _, item := range items {
			key, err := e.textOf(item, "each key must be a string or a number")
			if err != nil {
				return err
			}
			written = append(written, key)
		}
	}
	mapped, err := event.SearchKeys(written)
	if len(mapped) > 0 {
		*keys = mapped
	}
	return err
}
