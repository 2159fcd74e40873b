package source

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/celjson"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/ingest/debezium"
	"github.com/hookferry/hookferry/services/internal/ingest/omit"
)

// adviceFor names the likely cause of a dead letter, if the record has one of the usual surprises.
func (s *mapping) adviceFor(invalid *event.FieldError, in *input) string {
	key := in.record.Key
	if invalid.Field == "tenant" && s.mentions("key") && s.keys != longKeys && s.keys != intKeys {
		if _, err := event.PlainText("", keyText(key)); err != nil && (len(key) == longBytes || len(key) == intBytes) {
			return "If the keys are numbers, set key_format to long or int"
		}
		if s.keys == textKeys && strings.HasPrefix(keyText(key), "{") {
			return "The key is an object: set key_format to json, and name its field, as in key.id"
		}
	}
	if in.root == nil || in.err != nil {
		return ""
	}
	switch _, _, isWrapped := debezium.Envelope(in.root.Raw()); {
	case event.IsEncodedTwice(in.root.Raw()) && !s.mentions("json("):
		// Unwrapping the value unasked would change the data of a source that passes it on whole.
		return "The value is JSON inside a string: read it with json(), or set format to debezium"
	case s.format.name == debeziumFormat && jsontext.Value(in.root.Raw()).Kind() == '"':
		return "The payload is a text that is not valid JSON"
	case isWrapped && !s.mentions("payload"):
		return "The value is in Kafka Connect's envelope: set format to debezium"
	case invalid.Field == "tenant" && changeOf(in.root) == "d" && !strings.Contains(invalid.Cause, "REPLICA IDENTITY"):
		return "A delete has only the row's primary key, unless the table's REPLICA IDENTITY includes the tenant's column"
	}
	return ""
}

func (s *mapping) mentions(word string) bool {
	return slices.ContainsFunc(s.texts, func(text string) bool { return strings.Contains(text, word) })
}

// changeOf returns the op of Debezium's change event, or "" for another value.
func changeOf(value *celjson.Node) string {
	if value == nil {
		return ""
	}
	op, err := value.Member("op")
	if _, noBefore := value.Member("before"); err != nil || noBefore != nil {
		return ""
	}
	return string(bytes.Trim(op.Raw(), `"`))
}

// Review is what may be wrong with an event that is valid.
type Review struct {
	Warnings []string
	// Unmatched has the paths of omit that removed nothing. Another record may have their fields.
	Unmatched []string
}

// Review looks for the mistakes in a mapping that make no dead letter. Call it once Read has given an event.
func (r *Reader) Review(record *kgo.Record, origin Origin) (review Review) {
	if origin.Source == nil {
		return review
	}
	s := &origin.Source.mapping
	in := &input{record: origin.original(record), mapping: s}
	e, removed, err := s.mapInput(in, r.MaxEventBytes)
	if err != nil {
		return review
	}
	for _, p := range s.omit {
		if !slices.ContainsFunc(removed, func(r omit.Removal) bool { return r.Path.String() == p.String() }) {
			review.Unmatched = append(review.Unmatched, p.String())
		}
	}
	review.Warnings = append(s.dataWarnings(e, in), leakWarnings(e, removed)...)
	return review
}

func (s *mapping) dataWarnings(e *hookferryv1.Event, in *input) (warnings []string) {
	if kind := omit.HeldJSON(e.GetData()).Kind(); kind == '{' || kind == '[' {
		warnings = append(warnings, "data is a string that holds JSON, and partners get it as one escaped string. Wrap the expression for data in json(), as in json(value).")
	}
	if _, _, ok := debezium.Envelope(e.GetData()); ok {
		warnings = append(warnings, "data is Kafka Connect's envelope, so partners get its schema too. Set format to debezium.")
	}
	if _, _, ok := debezium.Envelope(in.record.Value); !ok && s.format.name == debeziumFormat && changeOf(in.root) != "" {
		warnings = append(warnings, "the change event has no schema, so by the connector's defaults a decimal is base64 and a date is a number. "+
			"Set decimal.handling.mode=string and time.precision.mode=isostring there, if you have not.")
	}
	return warnings
}

// leakWarnings finds an omitted value in another field that partners see.
func leakWarnings(e *hookferryv1.Event, removed []omit.Removal) (warnings []string) {
	shown := slices.AppendSeq(append([]string{e.GetId(), e.GetOrderingKey()}, e.GetSearchKeys()...), maps.Values(e.GetForwardedHeaders()))
	for _, r := range removed {
		text, err := jsontext.AppendUnquote(nil, r.Value)
		if err != nil {
			text = r.Value
		}
		if len(text) > 0 && slices.Contains(shown, string(text)) {
			warnings = append(warnings, fmt.Sprintf("omit removes %s, but partners see the same value in the id, the ordering key, a search key or a forwarded header.", r.Path))
		}
	}
	return warnings
}
