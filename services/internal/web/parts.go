package web

import "net/url"

// Badge is a status in a word. Its tone is good, warn, bad or idle.
type Badge struct{ Tone, Text string }

func Good(text string) Badge { return Badge{"good", text} }
func Warn(text string) Badge { return Badge{"warn", text} }
func Bad(text string) Badge  { return Badge{"bad", text} }
func Idle(text string) Badge { return Badge{"idle", text} }

// Pager has the links to the first and the next page of a list. Each is empty if it does not apply.
type Pager struct{ Newest, Older string }

// NewPager takes the address of the page, and the cursor of the next.
func NewPager(page *url.URL, next string) (p Pager) {
	query := page.Query()
	query.Del("done")
	query.Del("zone")
	if query.Get("cursor") != "" {
		query.Del("cursor")
		p.Newest = (&url.URL{Path: page.Path, RawQuery: query.Encode()}).String()
	}
	if next != "" {
		query.Set("cursor", next)
		p.Older = (&url.URL{Path: page.Path, RawQuery: query.Encode()}).String()
	}
	return p
}

// WithoutOlder is for a page that has its own link to the next one.
func (p Pager) WithoutOlder() Pager { return Pager{Newest: p.Newest} }
