package publish

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
)

// position is where an entry starts. item is its number within an array, which may be all on one line.
type position struct{ line, item int }

func (p position) String() string {
	if p.item > 0 {
		return fmt.Sprintf("line %d (item %d)", p.line, p.item)
	}
	return fmt.Sprintf("line %d", p.line)
}

// entry is one event of the input, or the reason why it cannot be published.
type entry struct {
	position
	json []byte
	err  error
}

// scanner splits JSON Lines, pretty-printed events and arrays of events into entries.
type scanner struct {
	*input
	limit   int
	decoder jsontext.Decoder
	// arrayLine is the line on which the current array began, or 0 outside an array.
	arrayLine, item int
	started         bool
}

func newScanner(file io.Reader, limit int) *scanner {
	return &scanner{input: newInput(file, limit+1), limit: limit}
}

func (s *scanner) entries(yield func(entry) bool) {
	s.indent = s.skipBlanks()
	for s.skipSeparators() {
		e := s.read()
		if e.err != nil && s.readError() != nil {
			break // The event is not at fault: the read error cut it off.
		}
		if !yield(e) {
			return
		}
	}
	end := position{line: s.line}
	if err := s.readError(); err != nil {
		yield(entry{position: end, err: fmt.Errorf("read the input: %w", err)})
	} else if s.inArray() {
		yield(entry{position: end, err: refuse("the array that begins on line %d is never closed; events may be missing", s.arrayLine)})
	}
}

// readError returns the error that ends the input at the current position, if there is one.
func (s *scanner) readError() error {
	if _, err := s.Peek(1); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (s *scanner) inArray() bool { return s.arrayLine > 0 }

// skipSeparators skips white space and an array's punctuation, and reports whether another event follows.
func (s *scanner) skipSeparators() bool {
	for ; ; s.skip(1) {
		s.skipSpace()
		switch c := s.peek(0); {
		case c == eof:
			return false
		case c == '[' && s.opensArray():
			s.arrayLine = s.line
		case c == ']' && s.inArray():
			s.arrayLine, s.item = 0, 0
		case c != ',' || !s.inArray():
			s.started = true
			return true
		}
	}
}

// opensArray distinguishes an array of events from a bad line such as [1, 2].
func (s *scanner) opensArray() bool {
	n := 1
	for isBlank(s.peek(n)) {
		n++
	}
	next := s.peek(n)
	return !s.inArray() && (!s.started || next == '{' || next == ']' || next == '\n')
}

// read consumes one event, valid or not.
func (s *scanner) read() entry {
	if s.inArray() {
		s.item++
	}
	e := entry{position: position{line: s.line, item: s.item}}
	s.decoder.Reset(&lookahead{in: s.input}, eventrule.JSONOptions...)
	switch value, err := s.decoder.ReadValue(); {
	case len(value) > s.limit, errors.Is(err, bufio.ErrBufferFull):
		e.err = s.skipOversized()
	case err != nil:
		e.err = s.skipInvalid(err)
	default:
		e.json, e.err = s.accept(value)
	}
	return e
}

// accept consumes a valid value, but refuses it if its line goes on with anything other
// than another event. A stray brace has then closed it early, and it lacks some of its fields.
func (s *scanner) accept(value []byte) ([]byte, error) {
	firstLine, start := s.line, s.offset
	s.skip(len(value))
	s.skipBlanks()
	comma := s.peek(0) == ','
	if comma {
		s.skip(1)
		s.skipBlanks()
	}
	if next := s.peek(0); next == eof || next == '\n' || next == '{' || s.inArray() && (comma || next == ']') {
		return bytes.Clone(value), nil
	}
	err := refuse("not valid JSON: more follows the end of the value, at byte %d", s.offset-start+1)
	s.skipBroken(firstLine, false)
	return nil, err
}
