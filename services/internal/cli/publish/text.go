package publish

import (
	"errors"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	readSize = 32 << 10
	// end is what text.at returns past the last byte.
	end = -1
)

// text is the input as UTF-8. It can be looked into ahead of its position, so
// that an event which turns out broken gives back the lines after it.
type text struct {
	source io.Reader
	raw    countingReader
	ahead  []byte
	err    error

	// passed counts the bytes before the position.
	passed int64
	line   int
	// indent counts the blanks that open the current line; begun says that they have ended.
	indent int
	begun  bool
}

func newText(input io.Reader) *text {
	t := &text{raw: countingReader{Reader: input}, line: 1}
	t.source = transform.NewReader(&t.raw, unicode.BOMOverride(transform.Nop))
	return t
}

// at returns the byte that lies offset bytes ahead, or end.
func (t *text) at(offset int) rune {
	for offset >= len(t.ahead) {
		if t.err != nil {
			return end
		}
		if len(t.ahead) == cap(t.ahead) {
			t.ahead = slices.Grow(t.ahead, readSize)
		}
		var n int
		n, t.err = t.source.Read(t.ahead[len(t.ahead):cap(t.ahead)])
		t.ahead = t.ahead[:len(t.ahead)+n]
	}
	return rune(t.ahead[offset])
}

// pastBlanks returns the first offset from the given one, on the same line, that
// holds no blank. It gives up rather than buffer an endless run.
func (t *text) pastBlanks(offset int) int {
	for limit := offset + readSize; offset < limit && isBlank(t.at(offset)); {
		offset++
	}
	return offset
}

// advance moves over n bytes that have been looked at.
func (t *text) advance(n int) {
	for _, c := range t.ahead[:n] {
		switch {
		case c == '\n':
			t.line, t.indent, t.begun = t.line+1, 0, false
		case !t.begun && isBlank(rune(c)):
			t.indent++
		default:
			t.begun = true
		}
	}
	t.ahead, t.passed = t.ahead[n:], t.passed+int64(n)
}

// skipSpace also skips byte order marks, which joining files leaves between events.
func (t *text) skipSpace() {
	for {
		switch c := t.at(0); {
		case isBlank(c), c == '\n':
			t.advance(1)
		case c == 0xEF && t.at(1) == 0xBB && t.at(2) == 0xBF:
			t.advance(len("\uFEFF"))
		default:
			return
		}
	}
}

// failure returns the error that cut the input short, if one did.
func (t *text) failure() error {
	if errors.Is(t.err, io.EOF) {
		return nil
	}
	return t.err
}

func isBlank(c rune) bool { return c == ' ' || c == '\t' || c == '\r' }

// preview reads a text without moving its position.
type preview struct {
	text   *text
	offset int
}

func (p *preview) Read(into []byte) (int, error) {
	if p.text.at(p.offset) == end {
		return 0, io.EOF
	}
	n := copy(into, p.text.ahead[p.offset:])
	p.offset += n
	return n, nil
}

type countingReader struct {
	io.Reader
	count int64
}

func (r *countingReader) Read(into []byte) (int, error) {
	n, err := r.Reader.Read(into)
	r.count += int64(n)
	return n, err
}
