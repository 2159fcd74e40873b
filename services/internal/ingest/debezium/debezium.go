// Package debezium turns what Kafka Connect's JsonConverter writes for Debezium into the JSON that a partner would expect.
package debezium

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
)

// maxGrowth stops a record of many short decimals with a huge scale, once it is no longer small.
const maxGrowth, smallRecord = 16, 64 << 10

// placeholders stand in an update for a large column that did not change, because PostgreSQL does not log it.
// Each type of column has its own: text, bytes, and arrays of text, integers and UUIDs.
var placeholders = []string{
	`"__debezium_unavailable_value"`,
	`"X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ=="`,
	`["__debezium_unavailable_value"]`,
	`[95,95,100,101,98,101,122,105,117,109,95,117,110,97,118,97,105,108,97,98,108,101,95,118,97,108,117,101]`,
	`["b68a35a7-17ad-35b3-af2a-ae46edb4545a"]`,
}

// changeEvent is what is known of a change event that comes without its schema.
var changeEvent = &schema{members: map[string]*schema{"before": {}, "after": {}}}

// ToJSON removes the envelope from a key or a value, if it has one, and converts what the envelope's schema describes.
// A string that holds an object or an array, as the outbox router writes its payload, gives way to what it holds.
// What is not JSON is returned as it is.
func ToJSON(written []byte) (document []byte, err error) {
	if described, payload, ok := Envelope(written); ok {
		s, err := schemas.parse(described)
		if err != nil {
			return nil, err
		}
		if document, err = convert(s, payload); err != nil {
			return nil, err
		}
	} else if document, err = WithoutPlaceholders(written); err != nil {
		return nil, err
	}
	if jsontext.Value(document).Kind() == '"' {
		held, err := jsontext.AppendUnquote(nil, bytes.TrimSpace(document))
		if kind := jsontext.Value(held).Kind(); err == nil && (kind == '{' || kind == '[') && isValid(held) {
			return held, nil
		}
	}
	return document, nil
}

// WithoutPlaceholders leaves out of a change event's rows the columns that PostgreSQL did not log.
func WithoutPlaceholders(document []byte) ([]byte, error) {
	// Most records are no change events, and one search tells.
	if bytes.Contains(document, []byte(`"after"`)) &&
		slices.ContainsFunc(placeholders, func(p string) bool { return bytes.Contains(document, []byte(p)) }) && isValid(document) {
		return convert(changeEvent, document)
	}
	return document, nil
}

// Envelope splits the {"schema": …, "payload": …} that the JsonConverter writes by default.
func Envelope(written []byte) (described, payload jsontext.Value, ok bool) {
	d := newDecoder(written)
	if first, err := d.ReadToken(); err != nil || first.Kind() != '{' {
		return nil, nil, false
	}
	for range 2 {
		name, err := d.ReadValue()
		part := &payload
		if string(name) == `"schema"` {
			part = &described
		} else if err != nil || string(name) != `"payload"` {
			return nil, nil, false
		}
		value, err := d.ReadValue()
		if err != nil {
			return nil, nil, false
		}
		end := int(d.InputOffset())
		*part = written[end-len(value) : end]
	}
	isWhole := string(bytes.TrimSpace(written[d.InputOffset():])) == "}"
	return described, payload, isWhole && payload != nil && (described.Kind() == '{' || described.Kind() == 'n')
}

// convert takes valid JSON.
func convert(s *schema, payload []byte) ([]byte, error) {
	c := converter{Decoder: newDecoder(payload), input: payload, out: make([]byte, 0, len(payload))}
	err := c.value(s)
	return c.out, err
}

type converter struct {
	*jsontext.Decoder
	input, out []byte
}

// value copies the next value. A nil schema says nothing about it.
func (c *converter) value(s *schema) error {
	switch kind := c.PeekKind(); {
	case s != nil && s.logical == nil && kind == '{':
		return c.object(s)
	case s != nil && s.Items != nil && kind == '[':
		return c.array(s.Items)
	}
	value, err := c.ReadValue()
	if err == nil && s != nil && s.logical != nil && value.Kind() != 'n' && !isPlaceholder(value) {
		value, err = s.logical(s, value)
	}
	if c.out = append(c.out, value...); err == nil && len(c.out) > maxGrowth*len(c.input)+smallRecord {
		return fmt.Errorf("the decimals make the record more than %d times as large", maxGrowth)
	}
	return err
}

// object leaves out a member that is only a placeholder.
func (c *converter) object(s *schema) error {
	_, _ = c.ReadToken() // The caller has seen the brace.
	c.out = append(c.out, '{')
	for first := len(c.out); c.PeekKind() == '"'; {
		before := len(c.out)
		if before > first {
			c.out = append(c.out, ',')
		}
		quoted, _ := c.ReadValue() // The syntax has been checked.
		name := string(quoted[1 : len(quoted)-1])
		c.out = append(append(c.out, quoted...), ':')
		start := len(c.out)
		if err := c.value(s.member(name)); err != nil {
			return fmt.Errorf("%.60s: %w", name, err)
		}
		if isPlaceholder(c.out[start:]) {
			c.out = c.out[:before]
		}
	}
	c.out = append(c.out, '}')
	_, err := c.ReadToken()
	return err
}

func (c *converter) array(items *schema) error {
	_, _ = c.ReadToken() // The caller has seen the bracket.
	c.out = append(c.out, '[')
	for first := len(c.out); c.PeekKind() != ']'; {
		if len(c.out) > first {
			c.out = append(c.out, ',')
		}
		if err := c.value(items); err != nil {
			return err
		}
	}
	c.out = append(c.out, ']')
	_, err := c.ReadToken()
	return err
}

func isPlaceholder(value []byte) bool {
	return slices.ContainsFunc(placeholders, func(p string) bool { return string(value) == p })
}

func isValid(value jsontext.Value) bool { return value.IsValid(eventrule.JSONOptions...) }

func newDecoder(document []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(document), eventrule.JSONOptions...)
}
