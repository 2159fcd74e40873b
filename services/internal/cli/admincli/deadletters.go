package admincli

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/pkg/client"
)

const deadLettersPath = "/v1/dead-letters"

func sourceOf(d client.DeadLetter) string {
	return fmt.Sprintf("%s/%d@%d", d.Topic, d.Partition, d.Offset)
}

func whyEmpty(d client.DeadLetter) string {
	switch {
	case d.PayloadRemoved:
		return "the record has been removed or has expired"
	case d.Record.ValueOmitted:
		return "the record was not stored, because a source of its topic has omit; it is in that topic"
	case d.Record.Withheld:
		return "the key and value of a record that is not from the events topic are shown only to an admin key"
	}
	return ""
}

// DeadLetters lists the records that could not be processed.
func (c *Client) DeadLetters(ctx context.Context, q client.DeadLetterFilter, limit int) error {
	query := url.Values{
		"q": {q.Query}, "tenant": {q.Tenant}, "reason": {q.Reason}, "group": {q.Group}, "since": {formatTime(q.Since)}, "until": {formatTime(q.Until)},
	}
	letters, err := list[client.DeadLetter](ctx, c, deadLettersPath, query, limit)
	if err == nil {
		printItems(c, letters, []string{"ID", "PRODUCED AT", "SOURCE", "REPUBLISHED", "REASON"}, func(d client.DeadLetter) []string {
			return []string{d.ID, formatTime(d.Timestamp), sourceOf(d), formatTime(d.RepublishedAt), d.Reason}
		})
	}
	return err
}

// DeadLetter shows one dead letter and its record. With raw, it prints only the exact bytes of the value.
func (c *Client) DeadLetter(ctx context.Context, id string, raw bool) error {
	d, err := get[client.DeadLetter](ctx, c, deadLettersPath+"/"+url.PathEscape(id))
	if err != nil || c.JSON {
		return err
	}
	if why := whyEmpty(d); why != "" {
		if raw {
			return errors.New(why)
		}
		fmt.Fprintln(c.Err, "Note: "+why+".")
	} else if d.Record.Truncated {
		fmt.Fprintf(c.Err, "Only the start of the record was kept. All of it is at %s.\n", printable(sourceOf(d)))
	}
	if raw {
		_, err := c.Out.Write(d.Record.Value)
		return err
	}
	key := string(d.Record.Key)
	if isBinary(d.Record.Key) {
		key = fmt.Sprintf("% x", d.Record.Key)
	}
	rows := [][]string{
		{"Reason", d.Reason}, {"Source", sourceOf(d)}, {"Produced at", formatTime(d.Timestamp)},
		{"Republished", formatTime(d.RepublishedAt)}, {"Key", key},
	}
	for _, name := range slices.Sorted(maps.Keys(d.Record.Headers)) {
		rows = append(rows, []string{"Header", name + ": " + d.Record.Headers[name]})
	}
	printTable(c.Out, rows)
	fmt.Fprintln(c.Out)
	if isBinary(d.Record.Value) {
		fmt.Fprint(c.Out, hex.Dump(d.Record.Value))
		return nil
	}
	for line := range strings.Lines(string(d.Record.Value)) {
		fmt.Fprintln(c.Out, printable(strings.TrimRight(line, "\r\n")))
	}
	return nil
}

// isBinary goes by a zero byte, which every schema registry's framing has. Text in a wrong encoding is still best read as text.
func isBinary(value []byte) bool { return bytes.IndexByte(value, 0) >= 0 }
