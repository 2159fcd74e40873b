package store

// afterAllIDs sorts after every id.
const afterAllIDs = "~"

// Page asks for part of a list that is ordered by id, newest first.
type Page struct {
	// Before is the last id of the previous page, or empty for the first page.
	Before string
	Limit  int
}

// List is one page of items.
type List[T any] struct {
	Items []T
	// Next is the Before of the next page, or empty if this is the last.
	Next string
}

func (p Page) before() string {
	if p.Before == "" {
		return afterAllIDs
	}
	return p.Before
}

// fetch is one more than the limit, which shows whether a next page exists.
func (p Page) fetch() int { return p.Limit + 1 }

func cutPage[T any](fetched []T, page Page, id func(T) string) List[T] {
	if len(fetched) <= page.Limit {
		return List[T]{Items: fetched}
	}
	return List[T]{Items: fetched[:page.Limit], Next: id(fetched[page.Limit-1])}
}
