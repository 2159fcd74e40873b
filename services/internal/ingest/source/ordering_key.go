package source

import (
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/internal/eventrule"
)

// DefaultOrderingKey is the ordering key of a record whose event names none. It is empty if the record has no key.
func (o Origin) DefaultOrderingKey(record *kgo.Record) string {
	key := eventrule.FitOrderingKey(string(record.Key))
	// A key often repeats what omit removes, which may not be stored.
	if o.HasOmitted {
		return eventrule.HideOrderingKey(key)
	}
	return key
}
