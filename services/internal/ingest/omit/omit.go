// Package omit removes members and items from a JSON document. All that remains keeps its bytes.
package omit

import (
	"bytes"
	"encoding/base64"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
)

// maxNesting is how many strings within strings are searched.
const maxNesting = 4

// Removal is a value that a path has removed.
type Removal struct {
	Path  Path
	Value jsontext.Value
}

// Apply returns document, which must be valid JSON, without what the paths name. It does not change document.
// It fails if a path leads into a string that holds JSON with such a member, which would otherwise be sent.
func Apply(document []byte, paths []Path) (rest []byte, removed []Removal, err error) {
	cursors := make([]cursor, len(paths))
	for i := range paths {
		cursors[i] = cursor{path: &paths[i]}
	}
	w := newWalker(document, 0)
	if err := w.value(cursors); err != nil {
		return nil, nil, err
	}
	if w.removed == nil {
		return document, nil, nil
	}
	return append(w.out, document[w.copied:]...), w.removed, nil
}

// cursor is a path, and how many of its steps lead to the current value.
type cursor struct {
	path *Path
	done int
}

type walker struct {
	*jsontext.Decoder
	document []byte
	nesting  int
	// out is what remains of document[:copied].
	out     []byte
	copied  int
	removed []Removal
}

func newWalker(document []byte, nesting int) *walker {
	return &walker{Decoder: jsontext.NewDecoder(bytes.NewBuffer(document), eventrule.JSONOptions...), document: document, nesting: nesting}
}

func (w *walker) value(cursors []cursor) error {
	switch kind := w.PeekKind(); {
	case len(cursors) == 0:
	case kind == '{' || kind == '[':
		return w.container(cursors, kind == '{')
	case kind == '"':
		return w.text(cursors)
	}
	return w.SkipValue()
}

func (w *walker) container(cursors []cursor, isObject bool) error {
	_, _ = w.ReadToken() // The caller has seen the bracket.
	anyKept := false
	var inner []cursor
	for index := 0; w.PeekKind() != '}' && w.PeekKind() != ']'; index++ {
		// A removal takes the comma before it along. Until something is kept, it takes the one after it instead.
		start := int(w.InputOffset())
		if !anyKept {
			start = w.next()
		}
		var ending *Path
		if isObject {
			name, err := w.name()
			if err != nil {
				return err
			}
			inner, ending = intoMember(inner[:0], cursors, name)
		} else {
			inner, ending = intoItem(inner[:0], cursors, index)
		}
		var err error
		if ending != nil {
			err = w.remove(ending, start, !anyKept)
		} else {
			anyKept, err = true, w.value(inner)
		}
		if err != nil {
			return err
		}
	}
	_, err := w.ReadToken()
	return err
}

// name resolves escapes, as a receiver's parser does.
func (w *walker) name() ([]byte, error) {
	quoted, err := w.ReadValue()
	switch {
	case err != nil:
		return nil, err
	case bytes.IndexByte(quoted, '\\') < 0:
		return quoted[1 : len(quoted)-1], nil
	}
	name, _ := jsontext.AppendUnquote(nil, quoted) // Half a surrogate pair becomes U+FFFD.
	return name, nil
}

// next is where the next member or item starts.
func (w *walker) next() int {
	return len(w.document) - len(bytes.TrimLeft(w.document[w.InputOffset():], ", \t\r\n"))
}

// remove reads a value, and cuts the document from start to the value's end.
func (w *walker) remove(path *Path, start int, withNextComma bool) error {
	value, err := w.ReadValue()
	if err != nil {
		return err
	}
	end := int(w.InputOffset())
	if w.out == nil {
		w.out = make([]byte, 0, len(w.document))
	}
	w.removed = append(w.removed, Removal{Path: *path, Value: w.document[end-len(value) : end]})
	if kind := w.PeekKind(); withNextComma && kind != '}' && kind != ']' {
		end = w.next()
	}
	w.out, w.copied = append(w.out, w.document[w.copied:start]...), end
	return nil
}

// intoMember appends the cursors that lead into a member, or else returns a path that ends at it.
func intoMember(inner, cursors []cursor, name []byte) ([]cursor, *Path) {
	for _, c := range cursors {
		if s := c.path.steps[c.done]; s.all || s.name == string(name) {
			if c.done++; c.done == len(c.path.steps) {
				return inner, c.path
			}
			inner = append(inner, c)
		}
	}
	return inner, nil
}

// intoItem is intoMember for an array. A name applies to each item, so that a forgotten [*] leaks nothing.
func intoItem(inner, cursors []cursor, index int) ([]cursor, *Path) {
	for _, c := range cursors {
		switch s := c.path.steps[c.done]; {
		case s.all || s.index == index:
			if c.done++; c.done == len(c.path.steps) {
				return inner, c.path
			}
			inner = append(inner, c)
		case s.index < 0:
			inner = append(inner, c)
		}
	}
	return inner, nil
}

// text checks that a string does not hide what the cursors look for.
func (w *walker) text(cursors []cursor) error {
	quoted, err := w.ReadValue()
	if err != nil {
		return err
	}
	held := HeldJSON(quoted)
	if held == nil || w.nesting == maxNesting {
		return checkNearlyJSON(quoted, cursors)
	}
	inside := newWalker(held, w.nesting+1)
	if err := inside.value(cursors); err != nil || inside.removed == nil {
		return err
	}
	return fmt.Errorf("%s is inside a string that holds JSON, so it cannot be removed; read that string with json() in the expression for data",
		inside.removed[0].Path)
}

// checkNearlyJSON looks for the field's name in a string that no parser takes, such as JSON with a NaN or a cut-off end.
func checkNearlyJSON(quoted []byte, cursors []cursor) error {
	if bytes.IndexByte(quoted, '{') < 0 {
		return nil
	}
	for _, c := range cursors {
		name := c.path.steps[len(c.path.steps)-1].name
		if bytes.Contains(quoted, []byte(`"`+name+`\`)) || bytes.Contains(quoted, []byte(`'`+name+`'`)) {
			return fmt.Errorf("%s is inside a string that is nearly JSON, so it cannot be removed; omit that whole string", c.path)
		}
	}
	return nil
}

// HeldJSON returns the object, array or string that a JSON string holds, as text or in base64. Otherwise it returns nil.
func HeldJSON(quoted []byte) jsontext.Value {
	text, _ := jsontext.AppendUnquote(nil, bytes.TrimSpace(quoted)) // What is no string gives nothing.
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	// An object's opening brace is an e in base64.
	if bytes.HasPrefix(text, []byte("e")) {
		text, _ = base64.StdEncoding.AppendDecode(nil, text)
	}
	held := jsontext.Value(text)
	if kind := held.Kind(); (kind == '{' || kind == '[' || kind == '"') && held.IsValid(eventrule.JSONOptions...) {
		return held
	}
	return nil
}
