package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// nextObject finds a line that opens an object, which is where reading goes on after a broken one.
var nextObject = regexp.MustCompile(`\n[ \t,]*\{`)

// readJSON reads JSON Lines, concatenated objects or an array of objects, with comment lines between them.
func (n fieldResolver) readJSON(text string) (rows []row) {
	line, onLine, open := 1, 0, false
	for {
		rest := strings.TrimLeft(text, " \t\n,[]\uFEFF")
		between := text[:len(text)-len(rest)]
		if at := strings.LastIndexAny(between, "[]"); at >= 0 {
			open = between[at] == '['
		}
		if breaks := strings.Count(between, "\n"); breaks > 0 {
			line, onLine = line+breaks, 0
		}
		if isComment(rest) {
			text, line, onLine = dropLines(rest, 1), line+1, 0
			continue
		}
		r := row{position: fmt.Sprint("line ", line)}
		if rest == "" {
			if open {
				r.err = errors.New("the array is not closed; the file may be cut short")
				rows = append(rows, r)
			}
			return rows
		}
		if onLine++; onLine > 1 {
			r.position += fmt.Sprint(", item ", onLine)
		}
		value, err := jsontext.NewDecoder(strings.NewReader(rest), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)).ReadValue()
		length := len(value)
		found := []row{r}
		if err == nil {
			found = n.rowsOf(rest[:length], r.position)
		} else if next := nextObject.FindStringIndex(rest); next != nil {
			length, found[0].err = next[0], fmt.Errorf("%w; reading goes on at line %d", syntaxError(err), line+strings.Count(rest[:next[1]], "\n"))
		} else {
			length, open, found[0].err = len(rest), false, fmt.Errorf("%w; nothing after it is read", syntaxError(err))
		}
		if breaks := strings.Count(rest[:length], "\n"); breaks > 0 {
			line, onLine = line+breaks, 0
		}
		rows, text = append(rows, found...), rest[length:]
	}
}

// rowsOf reads a syntactically valid JSON value, which is one endpoint or a page of them.
func (n fieldResolver) rowsOf(value, position string) (rows []row) {
	r := row{position: position}
	if r.item, r.err = n.parseItem(value); r.err == nil {
		return []row{r}
	}
	items, isPage := itemsOfPage([]byte(value))
	if !isPage {
		return []row{r}
	}
	for i, listed := range items {
		r = row{position: fmt.Sprint(position, ", endpoint ", i+1)}
		r.item, r.err = n.parseItem(string(listed))
		rows = append(rows, r)
	}
	return rows
}

// syntaxError gives only the position, because the decoder's message may quote a secret.
func syntaxError(err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("not valid JSON, at its byte %d", syntax.ByteOffset+1)
	}
	return errors.New("not valid JSON: it ends too early")
}

// parseItem converts a syntactically valid JSON value to an item.
func (n fieldResolver) parseItem(object string) (item, error) {
	if object[0] != '{' {
		return item{}, errors.New(`must be an object such as {"tenant": "acme", "external_id": "1", "url": "https://example.com/webhooks"}`)
	}
	cells, err := n.cellsOf(object, "")
	if err != nil {
		return item{}, err
	}
	return n.itemOf(cells)
}

// cellsOf returns the members of an object, with prefix before their names. It leaves out a null that means nothing.
func (n fieldResolver) cellsOf(object, prefix string) (cells []cell, err error) {
	d := jsontext.NewDecoder(strings.NewReader(object), jsontext.AllowDuplicateNames(true))
	_, _ = d.ReadToken() // The caller has seen the brace.
	for d.PeekKind() != '}' {
		name, err := d.ReadToken()
		if err != nil {
			return nil, errors.New("a field's name is not UTF-8 text; save the file as UTF-8")
		}
		c := cell{heading: prefix + name.String()}
		value, err := d.ReadValue()
		if err != nil {
			return nil, errors.New("a value is not UTF-8 text; save the file as UTF-8")
		}
		if value.Kind() == '{' && slices.Contains(nestedObjects, c.heading) && !n.ignores(c.heading) {
			nested, err := n.cellsOf(string(value), c.heading+".")
			if err != nil {
				return nil, err
			}
			cells = append(cells, nested...)
			continue
		}
		if c.field, err = n.field(c.heading); err != nil {
			return nil, err
		}
		if value.Kind() != 'n' {
			c.json, c.text = value.Clone(), textOf(value)
			cells = append(cells, c)
		} else if c.ifEmpty != nil {
			cells = append(cells, c)
		}
	}
	return cells, nil
}

// textOf leaves out the white space of an array or an object, so that it can be compared.
func textOf(value jsontext.Value) string {
	if text, err := jsontext.AppendUnquote(nil, value); err == nil {
		return string(text)
	}
	compact := value.Clone()
	_ = compact.Compact() // It is valid.
	return string(compact)
}

func (it *item) setJSON(c cell) error {
	switch column, kind := c.column, c.json.Kind(); {
	case column == "event_types" && kind == '[':
		if json.Unmarshal(c.json, &it.EventTypes) != nil {
			return errors.New("event_types: must be an array of texts")
		}
		return nil
	case column == "filter" && kind == '{' && c.isEmpty():
		return it.set(column, "")
	case column == "filter" && kind == '{':
		return errors.New(`filter: must be a CEL expression; rewrite {"data": {"plan": "pro"}}, for example, as data.plan == "pro"`)
	case column == "transform" && (kind == '{' || kind == '['):
		return errors.New(`transform: must be a CEL expression in a text, such as "{'text': data.note}"`)
	case kind == '0' && !slices.Contains(numberColumns, column) && column != "payload_version" && strings.ContainsAny(c.text, ".eE"):
		return fmt.Errorf("%s: must be a text, or a whole number without a point", column)
	case column == "ordered", column == "kafka.plaintext", kind == '[' && (column == "oauth2.scopes" || column == "kafka.brokers"):
		return it.set(column, c.text)
	// A number keeps its digits, however many.
	case kind == '"', kind == '0', column == "headers" && kind == '{':
		return it.set(column, c.text)
	}
	return fmt.Errorf("%s: must be a text or a number", c.column)
}

// itemsOfPage returns the endpoints in a page of an API's list: Svix's data, Outpost's models, Convoy's data.content or our items.
func itemsOfPage(object []byte) (items []json.RawMessage, isPage bool) {
	var page struct{ Data, Content, Models, Items, URL, Tenant json.RawMessage }
	if json.Unmarshal(object, &page) != nil || page.URL != nil || page.Tenant != nil {
		return nil, false
	}
	for _, list := range []json.RawMessage{page.Data, page.Content, page.Models, page.Items} {
		if jsontext.Value(list).Kind() == '[' && json.Unmarshal(list, &items) == nil {
			return items, true
		}
	}
	return itemsOfPage(page.Data)
}
