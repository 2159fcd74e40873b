package source

import (
	"bytes"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
)

// format says how a source's records are encoded.
type format struct {
	// name is the value of the format key in the config file.
	name string
	// hasEnvelope is true if a record itself says what its tenant, type and data are. Otherwise
	// the source must map the tenant and the type, and may give a data path.
	hasEnvelope bool
	// toJSON converts a record's value, for expressions and the data path.
	toJSON func(value []byte) ([]byte, error)
	// decode returns the event as the record has it. The source's expressions then override its fields.
	decode func(s *mapping, in *input, maxBytes int) (*hookferryv1.Event, error)
}

// formats lists every source format. The first is the default.
// A new one usually needs only a toJSON function and a row here, with decodeDocument.
var formats = []format{
	{name: "json", toJSON: unframeJSON, decode: decodeDocument},
	{name: "cloudevents", hasEnvelope: true, toJSON: unframeJSON, decode: decodeCloudEvent},
	{name: "hookferry", hasEnvelope: true, toJSON: unframeJSON, decode: decodeNative},
}

func unframeJSON(value []byte) ([]byte, error) {
	return event.Unframe(bytes.TrimPrefix(value, []byte("\uFEFF")))
}

// decodeDocument takes the event's data from the value's JSON, at the source's data path.
func decodeDocument(s *mapping, in *input, _ int) (*hookferryv1.Event, error) {
	root, err := in.document()
	if err != nil {
		return nil, err
	}
	data, err := s.data.find(root)
	if err != nil {
		return nil, &event.FieldError{Field: "data", Cause: err.Error()}
	}
	return &hookferryv1.Event{Data: data}, eventrule.CheckEncoding(data)
}

func decodeCloudEvent(_ *mapping, in *input, _ int) (*hookferryv1.Event, error) {
	return messageOf(in.record).CloudEvent()
}

func decodeNative(_ *mapping, in *input, maxBytes int) (*hookferryv1.Event, error) {
	return readNative(in.record, maxBytes)
}

func readFormat(key setting.Value) (format, error) {
	names, byName := []string{}, map[string]format{}
	for _, f := range formats {
		names, byName[f.name] = append(names, f.name), f
	}
	name, err := setting.Choice(key, names...)
	return byName[name], err
}
