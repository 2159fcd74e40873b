package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// nextObject finds a line that opens an object, which is where reading goes on after a broken one.
var nextObject = regexp.MustCompile(`\n[ \t,]*\{`)

// readJSON reads JSON Lines, concatenated objects or an array of objects.
func (n columnResolver) readJSON(text string) (rows []row) {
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
		if err == nil {
			r.item, r.err = n.parseItem(rest[:length])
		} else if next := nextObject.FindStringIndex(rest); next != nil {
			length, r.err = next[0], fmt.Errorf("%w; reading goes on at line %d", syntaxError(err), line+strings.Count(rest[:next[1]], "\n"))
		} else {
			length, open, r.err = len(rest), false, fmt.Errorf("%w; nothing after it is read", syntaxError(err))
		}
		if breaks := strings.Count(rest[:length], "\n"); breaks > 0 {
			line, onLine = line+breaks, 0
		}
		rows, text = append(rows, r), rest[length:]
	}
}

// syntaxError gives only the position, because the decoder's message may quote a secret.
func syntaxError(err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("not valid JSON, at its byte %d", syntax.ByteOffset+1)
	}
	return errors.New("not valid JSON: it ends too early")
}

// parseItem converts a syntactically valid JSON value to an item.
func (n columnResolver) parseItem(object string) (it item, err error) {
	d := jsontext.NewDecoder(strings.NewReader(object), jsontext.AllowDuplicateNames(true))
	if token, _ := d.ReadToken(); token.Kind() != '{' {
		return it, errors.New(`must be an object such as {"tenant": "acme", "external_id": "1", "url": "https://example.com/webhooks"}`)
	}
	seen := map[string]bool{}
	for d.PeekKind() != '}' {
		name, err := d.ReadToken()
		if err != nil {
			return it, errors.New("a field's name is not UTF-8 text; save the file as UTF-8")
		}
		column, err := n.column(name.String())
		if err != nil {
			return it, err
		}
		value, err := d.ReadValue()
		switch {
		case err != nil:
			return it, errors.New("a value is not UTF-8 text; save the file as UTF-8")
		case column == "" || value.Kind() == 'n':
			continue
		case seen[column]:
			return it, fmt.Errorf("%s: is given twice", column)
		}
		seen[column] = true
		if err := it.setJSON(column, value); err != nil {
			return it, err
		}
	}
	return it, nil
}

func (it *item) setJSON(column string, value jsontext.Value) error {
	switch kind := value.Kind(); {
	case kind == '"':
		text, _ := jsontext.AppendUnquote(nil, value)
		return it.set(column, string(text))
	case column == "event_types" && kind == '[':
		if json.Unmarshal(value, &it.EventTypes) != nil {
			return errors.New("event_types: must be an array of texts")
		}
		return nil
	case kind == '0' && column != "rate_limit" && column != "max_concurrency" && bytes.ContainsAny(value, ".eE"):
		return fmt.Errorf("%s: must be a text, or a whole number without a point", column)
	// A number keeps its digits, however many.
	case kind == '0', column == "headers" && kind == '{':
		return it.set(column, string(value))
	}
	return fmt.Errorf("%s: must be a text or a number", column)
}
