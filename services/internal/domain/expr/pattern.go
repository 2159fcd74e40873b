package expr

import (
	"fmt"
	"regexp/syntax"
	"strings"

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
)

// patternSize returns the number of instructions in a pattern. A partner's must be a literal,
// because a pattern from the data would be compiled for each event.
func (m *instrumenter) patternSize(pattern ast.Expr) int64 {
	text, isText := pattern.AsLiteral().(types.String)
	if !isText {
		m.err = errorAt(m.tree, pattern, "the pattern of matches must be a text in quotes")
		return 0
	}
	parsed, err := syntax.Parse(string(text), syntax.Perl)
	if err != nil {
		m.err = errorAt(m.tree, pattern, strings.Replace(err.Error(), "error parsing regexp", "the pattern is not a regular expression", 1))
		return 0
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil || len(program.Inst) > maxPatternSize && !m.Trusted {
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
