package publish

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
)

// place is where an entry starts. Item counts within an array, which may be all on one line.
type place struct{ line, item int }

func (p place) String() string {
	if p.item > 0 {
		return fmt.Sprintf("line %d (item %d)", p.line, p.item)
	}
	return fmt.Sprintf("line %d", p.line)
}

// entry is one event of the input, or the reason why it cannot be published.
type entry struct {
	place
	json []byte
	err  error
	// progress is how many bytes of the input had been read by its end.
	progress int64
}

// scanner splits JSON Lines, pretty-printed events and arrays of events into entries.
type scanner struct {
	*text
	limit   int
	decoder jsontext.Decoder
	// arrayLine is where the array that is open began, or 0.
	arrayLine, item int
	started         bool
}

func newScanner(input io.Reader, limit int) *scanner {
	return &scanner{text: newText(input), limit: limit}
}

func (s *scanner) entries(yield func(entry) bool) {
	for s.seek() {
		e := s.read()
		if e.err != nil && s.failure() != nil {
			break // The event was only cut off.
		}
		if e.progress = s.raw.count; !yield(e) {
			return
		}
	}
	last := entry{place: place{line: s.line}, progress: s.raw.count}
	if err := s.failure(); err != nil {
		last.err = fmt.Errorf("read the input: %w", err)
	} else if s.inArray() {
		last.err = refuse("the array that begins on line %d is never closed; events may be missing", s.arrayLine)
	}
	if last.err != nil {
		yield(last)
	}
}

func (s *scanner) inArray() bool { return s.arrayLine > 0 }

// seek moves over what stands between events, and reports whether another follows.
func (s *scanner) seek() bool {
	for {
		s.skipSpace()
		switch c := s.at(0); {
		case c == end:
			return false
		case c == '[' && s.opensArray():
			s.arrayLine = s.line
		case c == ']' && s.inArray():
			s.arrayLine, s.item = 0, 0
		case c != ',' || !s.inArray():
			s.started = true
			return true
		}
		s.advance(1)
	}
}

// opensArray tells an array of events from a bad line such as [1, 2].
func (s *scanner) opensArray() bool {
	next := s.at(s.pastBlanks(1))
	return !s.inArray() && (!s.started || next == '{' || next == ']' || next == '\n')
}

func (s *scanner) read() entry {
	if s.inArray() {
		s.item++
	}
	e := entry{place: place{line: s.line, item: s.item}}
	view := &io.LimitedReader{R: &preview{text: s.text}, N: int64(s.limit) + 1}
	s.decoder.Reset(view, eventrule.JSONOptions...)
	value, err := s.decoder.ReadValue()
	switch {
	case len(value) > s.limit, view.N == 0 && errors.Is(err, io.ErrUnexpectedEOF):
		e.err = s.skipOversized()
	case err != nil:
		e.err = s.skipInvalid(err)
	default:
		e.json, e.err = s.take(value)
	}
	return e
}

// take accepts a value unless its line goes on with something that is no event:
// then a stray brace has closed it early, and fields of it would be lost.
func (s *scanner) take(value []byte) ([]byte, error) {
	length := s.pastBlanks(len(value))
	comma := s.at(length) == ','
	if comma {
		length = s.pastBlanks(length + 1)
	}
	next := s.at(length)
	if next == end || next == '\n' || next == '{' || isBlank(next) || s.inArray() && (comma || next == ']') {
		s.advance(length)
		return bytes.Clone(value), nil
	}
	s.skipBroken(false)
	return nil, refuse("not valid JSON: more follows the end of the value, at byte %d", length+1)
}

// skipOversized moves over an event that did not end within the limit, and says why.
func (s *scanner) skipOversized() error {
	start := s.passed
	s.skipBroken(true)
	if s.passed-start <= int64(s.limit) && s.at(0) == '{' {
		// It was cut off, and the decoder took the next event for a part of it.
		return eventrule.SyntaxError("", io.ErrUnexpectedEOF)
	}
	return refuse("the event is larger than the limit of %d bytes", s.limit)
}

// skipInvalid moves over an event with a syntax error, and describes the error.
func (s *scanner) skipInvalid(err error) error {
	first, faulty := s.line, s.line
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		faulty += bytes.Count(s.ahead[:syntax.ByteOffset], []byte("\n"))
	}
	last := s.skipBroken(false)
	if faulty > last {
		// The decoder stumbled only when it ran into the next event.
		err, faulty = io.ErrUnexpectedEOF, last
	}
	err = eventrule.SyntaxError("", err)
	if last > first {
		return fmt.Errorf("%w (see line %d; skipped to the end of line %d)", err, faulty, last)
	}
	return err
}
