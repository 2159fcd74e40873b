// Package admincli implements the operator's commands. Each calls the API and formats the response for a terminal.
package admincli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hookferry/hookferry/services/internal/cli/apiclient"
	"github.com/hookferry/hookferry/services/internal/platform/terminal"
)

// Client runs the commands against one API.
type Client struct {
	API *apiclient.API
	// Out gets the result, and Err the progress.
	Out, Err io.Writer
	// JSON prints the API's own objects, one on each line.
	JSON bool
}

// printTable aligns rows. Its first row is the heading.
func printTable(out io.Writer, rows [][]string) {
	aligned := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = printable(cmp.Or(cell, "-"))
		}
		fmt.Fprintln(aligned, strings.Join(row, "\t"))
	}
	_ = aligned.Flush() // There is nowhere to report a failed print.
}

// printable escapes control characters, and replaces tabs, which would start a new table cell.
func printable(text string) string { return terminal.Escape(strings.ReplaceAll(text, "\t", "  ")) }

func formatCount[T int | int64](n T) string { return humanize.Comma(int64(n)) }

func formatTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}

// decode decodes a response. In JSON mode it also prints the response unchanged.
func decode[T any](c *Client, raw json.RawMessage) (value T, err error) {
	if c.JSON {
		fmt.Fprintf(c.Out, "%s\n", raw)
	}
	err = json.Unmarshal(raw, &value)
	return value, err
}

// get reads one object. In JSON mode it also prints it.
func get[T any](ctx context.Context, c *Client, path string) (value T, err error) {
	raw, err := apiclient.Get[json.RawMessage](ctx, c.API, path)
	if err != nil {
		return value, err
	}
	return decode[T](c, raw)
}

// isRejected reports whether the API refused the request itself, so that repeating it cannot help.
func isRejected(err error) bool {
	refusal, ok := errors.AsType[*apiclient.Refusal](err)
	return ok && refusal.Status < http.StatusInternalServerError
}

// list reads up to limit items, page by page, or all if limit is 0. Empty values are left out of the query.
func list[T any](ctx context.Context, c *Client, path string, query url.Values, limit int) ([]T, error) {
	items, err := listWhile(ctx, c, path, query, limit, &progress{}, func([]T, time.Time) bool { return true })
	if errors.Is(err, errMore) {
		fmt.Fprintln(c.Err, limitNote(limit))
		return items, nil
	}
	return items, err
}

func limitNote(limit int) string {
	return fmt.Sprintf("Only the first %d are shown; --limit 0 shows all.", limit)
}

var (
	errMore    = errors.New("the list has more items than the limit")
	errStopped = errors.New("the list was not read to its end")
)

// listWhile is list for a search. After each page that stopped early, it asks goOn, and returns errStopped if that says no. It clears line
// before it prints anything. With an error, it also returns the items so far.
func listWhile[T any](ctx context.Context, c *Client, path string, query url.Values, limit int, line *progress,
	goOn func(items []T, searchedBackTo time.Time) bool,
) (items []T, err error) {
	const pageSize = 250
	type page struct {
		Items          []json.RawMessage `json:"items"`
		NextCursor     string            `json:"next_cursor"`
		StoppedEarly   bool              `json:"stopped_early"`
		SearchedBackTo time.Time         `json:"searched_back_to"`
	}
	defer line.clear()
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	for {
		query.Set("limit", strconv.Itoa(min(pageSize, cmp.Or(max(limit-len(items), 0), pageSize))))
		got, err := apiclient.Get[page](ctx, c.API, path+"?"+query.Encode())
		if err != nil {
			return items, err
		}
		line.clear()
		for _, raw := range got.Items {
			item, err := decode[T](c, raw)
			if err != nil {
				return items, err
			}
			items = append(items, item)
		}
		switch {
		case got.NextCursor == "":
			return items, nil
		case limit > 0 && len(items) == limit:
			return items, errMore
		case got.StoppedEarly && !goOn(items, got.SearchedBackTo):
			return items, errStopped
		}
		query.Set("cursor", got.NextCursor)
	}
}

// printItems prints items as a table. In JSON mode it does nothing, because decode has printed them.
func printItems[T any](c *Client, items []T, heading []string, cells func(T) []string) {
	if c.JSON {
		return
	}
	if len(items) == 0 {
		fmt.Fprintln(c.Out, "None.")
		return
	}
	rows := [][]string{heading}
	for _, item := range items {
		rows = append(rows, cells(item))
	}
	printTable(c.Out, rows)
}
