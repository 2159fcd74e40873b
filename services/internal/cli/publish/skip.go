package publish

// nesting follows the brackets of text that need not be valid JSON.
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

// skipBroken moves over an event that cannot be used, and returns its last line.
// Brackets are trusted only if it is wellFormed as far as it was read, or within
// a line of an array. Otherwise the layout decides: an event's further lines are
// indented deeper than its first, or close it.
func (s *scanner) skipBroken(wellFormed bool) int {
	first, indent := s.line, s.indent
	var nest nesting
	for {
		last := s.line
		if s.skipLine(&nest, wellFormed) {
			return last
		}
		s.skipSpace()
		next := s.at(0)
		switch {
		case next == end, last == first && (nest.depth <= 0 || next == '{' && !wellFormed):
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

// skipLine moves to the end of the line, or reports that the event ended before it.
func (s *scanner) skipLine(nest *nesting, wellFormed bool) bool {
	for c := s.at(0); c != end && c != '\n'; c = s.at(0) {
		if s.inArray() && nest.outside() && (c == ',' || c == ']') {
			return true
		}
		nest.add(c)
		s.advance(1)
		if wellFormed && nest.outside() && c == '}' {
			return true
		}
	}
	return false
}
