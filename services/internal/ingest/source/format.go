package source

import (
	"bytes"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
	"github.com/hookferry/hookferry/services/internal/ingest/debezium"
)

const jsonFormat, debeziumFormat, registryFormat = "json", "debezium", "schema_registry"

// format says how a source's records are encoded.
type format struct {
	// name is the value of the format key in the config file.
	name string
	// keys is the default key_format.
	keys keyFormat
	// toJSON converts a record's value, for expressions and for the default data.
	toJSON func(s *mapping, record *kgo.Record) ([]byte, error)
	// toEvent is set if a record itself says what its tenant, type and data are. The source's expressions then override
	// those. Without it, the source must map the tenant and the type.
	toEvent func(record *kgo.Record, maxBytes int) (*hookferryv1.Event, error)
}

// formats lists every source format. The first is the default.
// A new one usually needs only a toJSON function and a row here.
var formats = []format{
	{name: jsonFormat, keys: textKeys, toJSON: unframeJSON},
	{name: "cloudevents", keys: textKeys, toJSON: unframeJSON, toEvent: readCloudEvent},
	{name: "hookferry", keys: textKeys, toJSON: unframeJSON, toEvent: readNative},
	{name: registryFormat, keys: registryKeys, toJSON: decodeWithRegistry},
	{name: debeziumFormat, keys: jsonKeys, toJSON: decodeDebezium},
}

func unframeJSON(_ *mapping, record *kgo.Record) ([]byte, error) {
	return event.Unframe(bytes.TrimPrefix(record.Value, []byte("\uFEFF")))
}

func decodeWithRegistry(s *mapping, record *kgo.Record) ([]byte, error) {
	value, err := s.registry.Value(record)
	if err != nil {
		return nil, err
	}
	return debezium.WithoutPlaceholders(value)
}

func decodeDebezium(s *mapping, record *kgo.Record) ([]byte, error) {
	value, err := unframeJSON(s, record)
	if err != nil {
		return nil, err
	}
	if value, err = debezium.ToJSON(value); err != nil {
		return nil, &event.FieldError{Field: "value", Cause: err.Error()}
	}
	return value, nil
}

func readCloudEvent(record *kgo.Record, _ int) (*hookferryv1.Event, error) {
	return messageOf(record).CloudEvent()
}

func readFormat(key setting.Value) (format, error) {
	names, byName := []string{}, map[string]format{}
	for _, f := range formats {
		names, byName[f.name] = append(names, f.name), f
	}
	name, err := setting.Choice(key, names...)
	return byName[name], err
}
