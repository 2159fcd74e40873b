package expr

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode/utf8"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
)

const (
	// maxPatternSize is in the instructions of a compiled regular expression.
	maxPatternSize = 1000
	// maxOnePassBytes limits the memory of a pattern's one-pass tables, which make matching only a little faster.
	maxOnePassBytes = 16 << 10
	// patternFactor is the cost of one regexp instruction for each byte, relative to a plain scan.
	patternFactor = 2
	// maxPatternWork is for all of an expression's patterns, and classWork is that of a class such as \pL. See parsingWork.
	maxPatternWork, classWork = 2_500_000, 8000
	// lastCased is the last character that has an upper and a lower case.
	lastCased = 0x1e943
)

// patternSize returns the number of instructions in a pattern. A partner's must be a literal,
// because a pattern from the data would be compiled for each event.
func (m *instrumenter) patternSize(pattern ast.Expr) int64 {
	text, isText := pattern.AsLiteral().(types.String)
	if !isText {
		m.err = errorAt(m.tree, pattern, "the pattern of matches must be a text in quotes")
		return 0
	}
	if m.patternWork += parsingWork(string(text)); m.patternWork > maxPatternWork && !m.Trusted {
		m.err = errorAt(m.tree, pattern, `the patterns have too many classes such as \pL, or too many wide ranges with (?i)`)
		return 0
	}
	parsed, err := syntax.Parse(string(text), syntax.Perl)
	if err != nil {
		m.err = errorAt(m.tree, pattern, strings.Replace(err.Error(), "error parsing regexp", "the pattern is not a regular expression", 1))
		return 0
	}
	var program *syntax.Prog
	if m.Trusted || leastSize(parsed) <= maxPatternSize {
		program, err = syntax.Compile(parsed.Simplify())
	}
	if program == nil || err != nil || len(program.Inst) > maxPatternSize && !m.Trusted {
		m.err = errorAt(m.tree, pattern, fmt.Sprintf("the pattern is too large: it may compile to %d instructions", maxPatternSize))
		return 0
	}
	bytes, onePassBytes := programSize(program)
	if onePassBytes > maxOnePassBytes {
		// An empty group matches the same, and keeps package regexp from building its one-pass tables.
		pattern.SetKindCase(nodes.NewLiteral(pattern.ID(), "()"+text))
		onePassBytes = 0
	}
	m.patternBytes += bytes + onePassBytes
	return int64(len(program.Inst))
}

var (
	ignoresCase = regexp.MustCompile(`\(\?[a-zA-Z]*i`)
	rangeEnd    = regexp.MustCompile(`-(?:\\x\{([[:xdigit:]]+)|([^[:ascii:]]))`)
)

// parsingWork is at least how many characters the parser visits for a pattern's classes. To ignore case, it visits each one of a range.
func parsingWork(pattern string) int {
	work := classWork * (strings.Count(pattern, `\p`) + strings.Count(pattern, `\P`))
	if ignoresCase.MatchString(pattern) {
		for _, end := range rangeEnd.FindAllStringSubmatch(pattern, -1) {
			last, _ := utf8.DecodeRuneInString(end[2])
			if code, err := strconv.ParseInt(end[1], 16, 32); err == nil {
				last = rune(code)
			}
			work += int(min(last, lastCased))
		}
	}
	return work
}

// leastSize is a lower bound of a pattern's instructions, so that a huge one is refused before it is compiled.
func leastSize(pattern *syntax.Regexp) int {
	size := 0
	for _, part := range pattern.Sub {
		size += leastSize(part)
	}
	switch pattern.Op {
	case syntax.OpLiteral:
		return len(pattern.Rune)
	case syntax.OpRepeat:
		return size * max(pattern.Min, pattern.Max)
	case syntax.OpEmptyMatch, syntax.OpNoMatch:
		return 0
	default:
		return max(size, 1)
	}
}

// programSize estimates a compiled pattern's memory. Instructions share their character
// classes, but in the one-pass tables each has a copy: 7 MB for ^\pL{900}$.
func programSize(program *syntax.Prog) (bytes, onePassBytes int) {
	const instructionBytes, runeBytes = 50, 8
	classes := map[*rune]bool{}
	for _, instruction := range program.Inst {
		bytes += instructionBytes
		onePassBytes += instructionBytes + runeBytes*len(instruction.Rune)
		if len(instruction.Rune) > 0 && !classes[&instruction.Rune[0]] {
			classes[&instruction.Rune[0]] = true
			bytes += runeBytes * len(instruction.Rune)
		}
	}
	return bytes, onePassBytes
}
