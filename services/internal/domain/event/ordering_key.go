package event

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
)

const (
	orderingKeyField = "ordering_key"
	// orderingKeyAttribute is from CloudEvents' partitioning extension.
	orderingKeyAttribute = "partitionkey"
)

func readOrderingKey(value jsontext.Value) (string, error) {
	key, err := readIdentifier(orderingKeyField, value)
	if err != nil {
		return "", err
	}
	return key, eventrule.CheckOrderingKey(key)
}

// readCloudOrderingKey refuses nothing, because the attribute also serves the event's other consumers, which have other limits.
func readCloudOrderingKey(value jsontext.Value) string {
	key, err := readIdentifier(orderingKeyAttribute, value)
	if err != nil {
		key = string(value)
	}
	return eventrule.FitOrderingKey(key)
}

// binaryOrderingKey is readCloudOrderingKey for a header.
func binaryOrderingKey(written string) string {
	key, err := PlainText(orderingKeyAttribute, written)
	if err != nil {
		key = written
	}
	return eventrule.FitOrderingKey(key)
}
