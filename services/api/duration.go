package api

import (
	"errors"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
)

// Duration is a number of seconds, or a string such as "90m".
type Duration string

// Schema makes a Duration a huma.SchemaProvider.
func (Duration) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{OneOf: []*huma.Schema{
		{Type: huma.TypeInteger, Description: "Seconds."},
		{Type: huma.TypeString, Description: "A number and a unit (s, m or h).", Examples: []any{"90m"}},
	}}
}

// UnmarshalJSON does not parse the value. The handler does, so that the error can name the field.
func (d *Duration) UnmarshalJSON(value []byte) error {
	switch text := string(value); {
	case strings.HasPrefix(text, `"`):
		*d = Duration(strings.Trim(text, `"`))
	case text != "null":
		*d = Duration(text + "s")
	}
	return nil
}

func (d Duration) or(fallback time.Duration) (time.Duration, error) {
	if d == "" {
		return fallback, nil
	}
	parsed, err := time.ParseDuration(string(d))
	if err != nil {
		return 0, errors.New(`must be a number of seconds, or a text such as "90m" or "24h"`)
	}
	return parsed, nil
}
