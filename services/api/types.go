package api

import (
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage"
)

// These parts of inputs are exported because huma ignores unexported embedded structs.

// InTenant is the tenant in a route's path.
type InTenant struct {
	Tenant string `path:"tenant" example:"acme" doc:"The name hookferry is reserved. Notices have their own routes, under /v1/notices."`
}

// ByID identifies one of a tenant's resources.
type ByID struct {
	InTenant
	ID string `path:"id"`
}

// Paging asks for one page of a list.
type Paging struct {
	Limit  int    `query:"limit" minimum:"1" maximum:"250" default:"50"`
	Cursor string `query:"cursor" doc:"The next_cursor of the page before."`
}

func (p Paging) page() storage.Page { return storage.Page{Before: p.Cursor, Limit: p.Limit} }

// List is one page, newest first.
type List[T any] struct {
	Items      []T     `json:"items" nullable:"false"`
	NextCursor *string `json:"next_cursor" doc:"Null on the last page."`
}

func listOf[From, To any](page storage.List[From], convert func(From) To) List[To] {
	return List[To]{Items: convertAll(page.Items, convert), NextCursor: orNull(page.Next)}
}

// convertAll never returns nil, which JSON would show as null.
func convertAll[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func orNull[T string | float64 | time.Time](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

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

// parse returns fallback if the field is absent.
func (d Duration) parse(field string, fallback time.Duration) (time.Duration, error) {
	if d == "" {
		return fallback, nil
	}
	parsed, err := time.ParseDuration(string(d))
	if err != nil {
		return 0, &control.FieldError{Field: field, Cause: `must be a number of seconds, or a text such as "90m" or "24h"`}
	}
	return parsed, nil
}

// Wait is a Duration whose seconds may have a fraction.
type Wait Duration

// Schema makes a Wait a huma.SchemaProvider.
func (Wait) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{OneOf: []*huma.Schema{
		{Type: huma.TypeNumber, Description: "Seconds."},
		{Type: huma.TypeString, Description: "A number and a unit (ms, s or m).", Examples: []any{"500ms"}},
	}}
}

// UnmarshalJSON reads it as a Duration.
func (w *Wait) UnmarshalJSON(value []byte) error { return (*Duration)(w).UnmarshalJSON(value) }
