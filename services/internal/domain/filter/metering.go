package filter

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/parser"
)

const (
	// maxPatternSize is in the instructions of a compiled regular expression.
	maxPatternSize = 1000
	// maxOnePassBytes is the most that a pattern may take in memory to be matched a little faster.
	maxOnePassBytes = 16 << 10
	// patternFactor is what an instruction costs for each byte, beside a plain scan.
	patternFactor = 2
	// zoneSteps is for a named time zone, which is read from the disk each time.
	zoneSteps = 200
)

var nodes = ast.NewExprFactory()

// metering rewrites an expression so that all work which grows with the data goes through the meter.
type metering struct {
	tree   *ast.AST
	lastID int64
	// patternBytes is about what its patterns take in memory.
	patternBytes int
	err          error
}

func addMeters(tree *ast.AST) (patternBytes int, err error) {
	m := &metering{tree: tree, lastID: ast.MaxID(tree)}
	ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		switch e.Kind() {
		case ast.CallKind:
			m.call(e.AsCall())
		case ast.ListKind:
			m.forgetTypes(e.AsList().Elements()...)
		case ast.MapKind:
			for _, entry := range e.AsMap().Entries() {
				m.operand(entry.AsMapEntry().Key(), perByte, 1)
				m.forgetTypes(entry.AsMapEntry().Key(), entry.AsMapEntry().Value())
			}
		case ast.StructKind:
			// Building one copies its fields to any depth, unmetered.
			m.err = mistakeAt(m.tree, e, "a filter cannot build a protobuf message")
		case ast.ComprehensionKind:
			loop, size := e.AsComprehension(), int64(0)
			ast.PostOrderVisit(loop.LoopStep(), ast.NewExprVisitor(func(ast.Expr) { size++ }))
			// A map's keys are listed before the first round.
			m.operand(loop.IterRange(), perKey, 1)
			m.wrap(loop.LoopCondition(), perRound, 1+size/2)
		default: // Its work is constant.
		}
	}))
	return m.patternBytes, m.err
}

func (m *metering) call(call ast.CallExpr) {
	operands := call.Args()
	if call.IsMemberFunction() {
		operands = append([]ast.Expr{call.Target()}, operands...)
	}
	how, binary := perByte, len(operands) == 2
	switch name := call.FunctionName(); {
	case name == operators.LogicalAnd, name == operators.LogicalOr, name == operators.LogicalNot,
		name == operators.Conditional, name == operators.NotStrictlyFalse:
		return
	case name == operators.Equals, name == operators.NotEquals:
		if slices.ContainsFunc(operands, isLiteral) {
			return
		}
		how = perPart
	case name == operators.Add:
		how = perItem
	case name == operators.Index:
		operands = operands[1:]
	case name == operators.In:
		m.operand(operands[0], perByte, 1)
		operands, how = operands[1:], perListPart
	case name == overloads.Matches && binary:
		m.operand(operands[0], perByte, patternFactor*m.patternSize(operands[1]))
		return
	case strings.HasPrefix(name, "get") && binary:
		m.operand(operands[0], perCall, zoneSteps)
	}
	for _, operand := range operands {
		m.operand(operand, how, 1)
	}
}

// patternSize insists on a literal, because a pattern from the data would be compiled for each event.
func (m *metering) patternSize(pattern ast.Expr) int64 {
	text, isText := pattern.AsLiteral().(types.String)
	if !isText {
		m.err = mistakeAt(m.tree, pattern, "the pattern of matches must be a text in quotes")
		return 0
	}
	parsed, err := syntax.Parse(string(text), syntax.Perl)
	if err != nil {
		m.err = mistakeAt(m.tree, pattern, err.Error())
		return 0
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil || len(program.Inst) > maxPatternSize {
		m.err = mistakeAt(m.tree, pattern, fmt.Sprintf("the pattern is too large: it may compile to %d instructions", maxPatternSize))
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

func isLiteral(e ast.Expr) bool { return e.Kind() == ast.LiteralKind }

// operand leaves alone a literal, which is as short as the expression, and the list that a macro appends to in place.
func (m *metering) operand(e ast.Expr, how tariff, factor int64) {
	isAccumulator := e.Kind() == ast.IdentKind && e.AsIdent() == parser.HiddenAccumulatorName
	if !isAccumulator && (!isLiteral(e) || factor > 1) {
		m.wrap(e, how, factor)
	}
}

// wrap turns e into a charge for what e was.
func (m *metering) wrap(e ast.Expr, how tariff, factor int64) {
	e.SetKindCase(nodes.NewCall(e.ID(), chargeFunction,
		nodes.NewIdent(m.nextID(), meterVariable), m.copyOf(e), nodes.NewLiteral(m.nextID(), types.Int(how)), nodes.NewLiteral(m.nextID(), types.Int(factor))))
}

// forgetTypes keeps the types of lists and maps flat. Each .map(x, {x: x}) would double one, and the time to compile.
func (m *metering) forgetTypes(parts ...ast.Expr) {
	for _, e := range parts {
		if !isLiteral(e) {
			e.SetKindCase(nodes.NewCall(e.ID(), overloads.TypeConvertDyn, m.copyOf(e)))
		}
	}
}

func (m *metering) copyOf(e ast.Expr) ast.Expr {
	inner := nodes.NewUnspecifiedExpr(m.nextID())
	inner.SetKindCase(e)
	if place, known := m.tree.SourceInfo().GetOffsetRange(e.ID()); known {
		m.tree.SourceInfo().SetOffsetRange(inner.ID(), place)
	}
	return inner
}

func (m *metering) nextID() int64 {
	m.lastID++
	return m.lastID
}
