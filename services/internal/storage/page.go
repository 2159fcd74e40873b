package storage

// AfterAllIDs sorts after every id.
const AfterAllIDs = "~"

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

// UpperBound is the id that all of the page's items sort before.
func (p Page) UpperBound() string {
	if p.Before == "" {
		return AfterAllIDs
	}
	return p.Before
}

// FetchLimit is how many rows to query: one more than Limit, which shows whether a next page exists.
func (p Page) FetchLimit() int { return p.Limit + 1 }

// CutPage turns up to FetchLimit fetched items into a page, and sets Next if there are more.
func CutPage[T any](fetched []T, page Page, id func(T) string) List[T] {
	if len(fetched) <= page.Limit {
		return List[T]{Items: fetched}
	}
	return List[T]{Items: fetched[:page.Limit], Next: id(fetched[page.Limit-1])}
}

// Scanned is what a scan with a time limit found. Next is set if the page is full, or if it stopped early.
type Scanned[T any] struct {
	List[T]
	// StoppedEarly is true if the time ran out before the page was full. Nothing older than Next has been read.
	StoppedEarly bool
}
