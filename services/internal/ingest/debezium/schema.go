package debezium

import (
	"cmp"
	"encoding/json"
	"fmt"
	"sync"
)

// maxCachedBytes bounds the cache by the schemas' text, which is about as large as what is parsed from it.
const maxCachedBytes = 2 << 20

// schema is the part of a Kafka Connect schema that conversion needs.
type schema struct {
	// Name is that of a logical type, and Field that of the member which the schema describes.
	Name, Field   string
	Fields        []*schema
	Items, Values *schema
	Parameters    struct{ Scale json.Number }
	Default       json.RawMessage

	members map[string]*schema
	logical conversion
	// defaults is set for a struct.
	defaults Defaults
}

func (s *schema) member(name string) *schema { return cmp.Or(s.members[name], s.Values) }

// prepare returns s, or nil if s is a plain value, which needs no conversion.
func (s *schema) prepare() *schema {
	if s == nil {
		return nil
	}
	s.logical, s.Items, s.Values = conversionOf(s.Name), s.Items.prepare(), s.Values.prepare()
	if s.logical == nil && s.Fields == nil && s.Items == nil && s.Values == nil {
		return nil
	}
	if s.Fields != nil {
		s.defaults = Defaults{}
	}
	for _, field := range s.Fields {
		if field != nil && field.Default != nil {
			s.defaults[field.Field] = field.plainDefault()
		}
		if field.prepare() != nil {
			if s.members == nil {
				s.members = map[string]*schema{}
			}
			s.members[field.Field] = field
		}
	}
	s.Fields = nil
	return s
}

// plainDefault returns nil for a default that is not written as the converted value would be.
func (s *schema) plainDefault() []byte {
	if conversionOf(s.Name) != nil {
		return nil
	}
	return s.Default
}

// schemas spares parsing the same schema for each record of a table. It is emptied when it is full.
var schemas schemaCache

type schemaCache struct {
	mu     sync.RWMutex
	byText map[string]*schema
	bytes  int
}

func (c *schemaCache) parse(text []byte) (*schema, error) {
	c.mu.RLock()
	s, found := c.byText[string(text)]
	c.mu.RUnlock()
	if found {
		return s, nil
	}
	if err := json.Unmarshal(text, &s); err != nil {
		return nil, fmt.Errorf("the envelope's schema is not Kafka Connect's: %.200s", err.Error())
	}
	s = s.prepare()
	if len(text) > maxCachedBytes {
		return s, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bytes += len(text); c.byText == nil || c.bytes > maxCachedBytes {
		c.byText, c.bytes = map[string]*schema{}, len(text)
	}
	c.byText[string(text)] = s
	return s, nil
}
