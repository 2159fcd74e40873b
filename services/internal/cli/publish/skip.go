package publish

import (
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hookferry/hookferry/internal/eventrule"
)

// skipOversized skips an event that did not end within the limit, and returns the error to report.
func (s *scanner) skipOversized() error {
	start := s.offset
	s.skipBroken(s.line, true)
	if s.offset-start <= int64(s.limit) && s.peek(0) == '{' {
		// The event was cut off, and the decoder read the next one as a part of it.
		return eventrule.SyntaxError("", io.ErrUnexpectedEOF)
	}
	return refuse("the event is larger than the limit of %d bytes", s.limit)
}

// skipInvalid skips an event with a syntax error, and returns the error to report.
func (s *scanner) skipInvalid(err error) error {
	first, errorLine := s.line, s.line
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		errorLine = s.lineAt(int(syntax.ByteOffset))
	}
	last := s.skipBroken(first, false)
	if errorLine > last {
		// The event was cut off, and the decoder failed only inside the next one.
		err, errorLine = io.ErrUnexpectedEOF, last
	}
	err = eventrule.SyntaxError("", err)
	if last > first {
		return fmt.Errorf("%w (see line %d; skipped to the end of line %d)", err, errorLine, last)
	}
	return err
}

// skipBroken skips the rest of an event that began on line first, and returns its last line.
// A decoder cannot do this, because it stops at the first syntax error.
//
// Brackets show where the event ends if it is wellFormed as far as it was read, or within a line of an array.
// Otherwise the layout does: the event's later lines are indented deeper than its first, or start with "}".
func (s *scanner) skipBroken(first int, wellFormed bool) int {
	indent := s.indent
	var nest nesting
	for {
		last := s.line
		if s.skipLine(&nest, wellFormed) {
			return last
		}
		s.skipSpace()
		switch next := s.peek(0); {
		case next == eof, last == first && (nest.depth <= 0 || next == '{' && !wellFormed):
			return last
		case s.indent > indent:
		case next == '}':
			nest.depth = 1
		default:
			return last
		}
		nest.quoted, nest.escaped = false, false // No string spans lines.
	}
}

// skipLine skips to the end of the line, or returns true if the event ends before that.
func (s *scanner) skipLine(nest *nesting, wellFormed bool) bool {
	for c := s.peek(0); c != eof && c != '\n'; c = s.peek(0) {
		if s.inArray() && nest.outside() && (c == ',' || c == ']') {
			return true
		}
		nest.add(c)
		s.skip(1)
		if wellFormed && nest.outside() && c == '}' {
			return true
		}
	}
	return false
}

// nesting counts the open brackets in text that need not be valid JSON.
type nesting struct {
	depth           int
	quoted, escaped bool
}

func (n *nesting) add(c rune) {
	switch {
	case n.escaped:
		n.escaped = false
	case c == '"':
		n.quoted = !n.quoted
	case n.quoted:
		n.escaped = c == '\\'
	case c == '{' || c == '[':
		n.depth++
	case c == '}' || c == ']':
		n.depth--
	}
}

func (n *nesting) outside() bool { return n.depth <= 0 && !n.quoted }
