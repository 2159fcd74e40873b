package api

import (
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
)

// These parts of inputs are exported because huma ignores unexported embedded structs.

// InTenant is the tenant in a route's path.
type InTenant struct {
	Tenant string `path:"tenant" example:"acme"`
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
