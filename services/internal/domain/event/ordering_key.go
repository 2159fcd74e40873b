package event

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
)

const (
	orderingKeyField, orderingKeyCamel = "ordering_key", "orderingKey"
	// orderingKeyAttribute is from CloudEvents' partitioning extension.
	orderingKeyAttribute = "partitionkey"
)

func (f *rawFields) readOrderingKey() (string, error) {
	if isAbsent(f.orderingKey) {
		return fitOrderingKey(f.orderingKeyCamel), nil
	}
	key, err := readIdentifier(orderingKeyField, f.orderingKey)
	if err != nil {
		return "", err
	}
	return key, eventrule.CheckOrderingKey(key)
}

// fitOrderingKey reads the key by another name than ours. It refuses nothing, because that may serve other consumers, which have other limits.
func fitOrderingKey(value jsontext.Value) string {
	key, err := readIdentifier(orderingKeyAttribute, value)
	if err != nil {
		key = string(value)
	}
	return eventrule.FitOrderingKey(key)
}

// binaryOrderingKey is fitOrderingKey for a header.
func binaryOrderingKey(written string) string {
	key, err := PlainText(orderingKeyAttribute, written)
	if err != nil {
		key = written
	}
	return eventrule.FitOrderingKey(key)
}
