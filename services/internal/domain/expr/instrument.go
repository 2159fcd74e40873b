package expr

import (
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/parser"
)

const (
	// zoneSteps is the cost of using a named time zone, which is read from disk each time.
	zoneSteps = 200
	// splitFactor is the cost of split for each byte, which can become an item.
	splitFactor = 8
	// copySteps is the cost of copying an object's member.
	copySteps = 2

	operandsVariable = "@operands"
)

var nodes = ast.NewExprFactory()

// passingOn are the calls that do constant work, and return an operand or a part of one. Their operands keep their bytes.
var passingOn = []string{
	operators.LogicalAnd, operators.LogicalOr, operators.LogicalNot, operators.Conditional, operators.NotStrictlyFalse,
	operators.OptSelect, overloads.TypeConvertDyn, overloads.TypeConvertType, "or", "orValue", "optional.of", "optional.ofNonZeroValue",
}

// instrumenter rewrites an expression so that all work which grows with the data goes through the meter, and so that
// objects keep their order.
type instrumenter struct {
	*Language
	tree   *ast.AST
	lastID int64
	// patternBytes estimates the memory of the expression's compiled patterns.
	patternBytes int
	// patternWork is what parsing them has taken so far, as parsingWork counts it.
	patternWork int
	err         error
}

func (l *Language) instrument(tree *ast.AST) (patternBytes int, err error) {
	m := &instrumenter{Language: l, tree: tree, lastID: ast.MaxID(tree)}
	ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		switch e.Kind() {
		case ast.CallKind:
			m.call(e)
		case ast.ListKind:
			items := e.AsList().Elements()
			for _, i := range e.AsList().OptionalIndices() {
				m.operand(items[i], perOptional, 1)
			}
			m.eraseTypes(items...)
		case ast.MapKind:
			m.object(e)
		case ast.StructKind:
			if !m.Trusted {
				m.err = errorAt(m.tree, e, "a "+m.Noun+" cannot build a protobuf message")
			}
			for _, field := range e.AsStruct().Fields() {
				m.operand(field.AsStructField().Value(), perPart, 1)
			}
		case ast.ComprehensionKind:
			loop, size := e.AsComprehension(), int64(0)
			ast.PostOrderVisit(loop.LoopStep(), ast.NewExprVisitor(func(ast.Expr) { size++ }))
			// A map's keys are listed before the first iteration.
			m.operand(loop.IterRange(), perKey, 1)
			m.wrap(loop.LoopCondition(), perIteration, 1+size/2)
		default: // Its work is constant.
		}
	}))
	return m.patternBytes, m.err
}

func (m *instrumenter) call(e ast.Expr) {
	name, operands := m.nameAndOperands(e.AsCall())
	rule, factor, binary := perByte, int64(1), len(operands) == 2
	switch {
	case slices.Contains(passingOn, name):
		return
	case (name == jsonFunction || name == toJSONFunction) && len(operands) != 1:
		m.err = errorAt(m.tree, e, name+" takes one value, as in "+name+"(data.details)")
		return
	case name == jsonFunction, name == toJSONFunction:
		e.SetKindCase(nodes.NewCall(e.ID(), "@"+name, nodes.NewIdent(m.nextID(), meterVariable), operands[0]))
		return
	case name == operators.Equals, name == operators.NotEquals:
		if slices.ContainsFunc(operands, isLiteral) {
			// The left side does the comparing, and only it may be a value that is not plain.
			if isLiteral(operands[0]) {
				e.SetKindCase(nodes.NewCall(e.ID(), name, operands[1], operands[0]))
			}
			return
		}
		rule = perPart
	case name == operators.Add && operands[0].AsIdent() == parser.HiddenAccumulatorName:
		// CEL appends in place only if a macro's step keeps its shape. Otherwise each read of the list would walk all of it.
		return
	case name == operators.Add:
		rule = perItem
	case name == "optional.unwrap", name == "unwrapOpt":
		rule = perOptionalItem
	case name == overloads.TypeConvertString:
		rule = perDigit
	case name == withFunction:
		rule, factor = perKey, copySteps
	case name == operators.Index, name == operators.OptIndex:
		operands = operands[1:]
	case name == operators.In:
		m.operand(operands[0], perByte, 1)
		operands, rule = operands[1:], perListPart
	case name == withoutFunction && binary:
		m.operand(operands[0], perKey, copySteps)
		operands, rule = operands[1:], perPart
	case name == overloads.Matches && binary && m.Trusted && !isLiteral(operands[1]):
		m.chargeTogether(e, operands, perSearch, patternFactor)
		return
	case name == overloads.Matches && binary:
		m.operand(operands[0], perByte, patternFactor*m.patternSize(operands[1]))
		return
	case (name == "indexOf" || name == "lastIndexOf") && len(operands) >= 2:
		m.chargeTogether(e, operands, perSearch, 1)
		return
	case name == "replace" && len(operands) >= 3:
		m.chargeTogether(e, operands, perReplacement, 1)
		return
	case name == "join" && binary:
		m.chargeTogether(e, operands, perSeparator, 1)
		return
	case name == "join", name == "hasValue" && binary:
		rule = perPart
	case name == "split" && len(operands) >= 2:
		m.operand(operands[0], perByte, splitFactor)
		operands = operands[1:]
	case name == "format" && binary:
		m.chargeTogether(e, operands, perClause, 1)
		return
	case strings.HasPrefix(name, "get") && binary:
		m.operand(operands[0], perCall, zoneSteps)
	}
	for _, operand := range operands {
		m.operand(operand, rule, factor)
	}
}

// nameAndOperands tells a function with a dot in its name, such as optional.of, from a method. The parser cannot.
func (m *instrumenter) nameAndOperands(call ast.CallExpr) (string, []ast.Expr) {
	if !call.IsMemberFunction() {
		return call.FunctionName(), call.Args()
	}
	if dotted := call.Target().AsIdent() + "." + call.FunctionName(); m.env.HasFunction(dotted) {
		return dotted, call.Args()
	}
	return call.FunctionName(), append([]ast.Expr{call.Target()}, call.Args()...)
}

// chargeTogether rewrites a call to evaluate all of its operands, charge for them as one list, and then make the call.
func (m *instrumenter) chargeTogether(e ast.Expr, operands []ast.Expr, rule costRule, factor int64) {
	values := make([]ast.Expr, len(operands))
	for i, operand := range operands {
		values[i] = nodes.NewCall(m.nextID(), overloads.TypeConvertDyn, m.copyOf(operand))
		operand.SetKindCase(nodes.NewCall(operand.ID(), operators.Index,
			nodes.NewIdent(m.nextID(), operandsVariable), nodes.NewLiteral(m.nextID(), types.Int(i))))
	}
	list := nodes.NewList(m.nextID(), values, nil)
	m.placeAt(e, list)
	m.wrap(list, rule, factor)
	// A loop over nothing is CEL's way to name a value.
	e.SetKindCase(nodes.NewComprehension(e.ID(), nodes.NewList(m.nextID(), nil, nil), "#unused", operandsVariable, list,
		nodes.NewLiteral(m.nextID(), types.False), nodes.NewIdent(m.nextID(), operandsVariable), m.copyOf(e)))
}

// object replaces a map literal with a call of objectFunction.
func (m *instrumenter) object(e ast.Expr) {
	var parts []ast.Expr
	var marks []byte
	for _, written := range e.AsMap().Entries() {
		entry, mark := written.AsMapEntry(), byte(' ')
		if entry.IsOptional() {
			mark = optionalMark
		}
		m.operand(entry.Key(), perByte, 1)
		parts, marks = append(parts, entry.Key(), entry.Value()), append(marks, mark)
	}
	m.eraseTypes(parts...)
	e.SetKindCase(nodes.NewCall(e.ID(), objectFunction, nodes.NewList(m.nextID(), parts, nil), nodes.NewLiteral(m.nextID(), types.String(marks))))
}

func isLiteral(e ast.Expr) bool { return e.Kind() == ast.LiteralKind }

// operand adds a charge for e. It skips a literal that would cost nothing.
func (m *instrumenter) operand(e ast.Expr, rule costRule, factor int64) {
	if !isLiteral(e) || factor > 1 || textLength(e.AsLiteral()) >= bytesPerStep {
		m.wrap(e, rule, factor)
	}
}

// wrap replaces e with a call of chargeFunction on e.
func (m *instrumenter) wrap(e ast.Expr, rule costRule, factor int64) {
	e.SetKindCase(nodes.NewCall(e.ID(), chargeFunction,
		m.copyOf(e), nodes.NewLiteral(m.nextID(), types.Int(rule)), nodes.NewLiteral(m.nextID(), types.Int(factor))))
}

// eraseTypes wraps the elements of a list or map in dyn(). Otherwise each .map(x, {x: x})
// would double the size of the inferred type, and the time to compile.
func (m *instrumenter) eraseTypes(parts ...ast.Expr) {
	for _, e := range parts {
		if !isLiteral(e) {
			e.SetKindCase(nodes.NewCall(e.ID(), overloads.TypeConvertDyn, m.copyOf(e)))
		}
	}
}

func (m *instrumenter) copyOf(e ast.Expr) ast.Expr {
	inner := nodes.NewUnspecifiedExpr(m.nextID())
	inner.SetKindCase(e)
	m.placeAt(e, inner)
	return inner
}

// placeAt makes errors in added give the line and column of written.
func (m *instrumenter) placeAt(written, added ast.Expr) {
	if place, known := m.tree.SourceInfo().GetOffsetRange(written.ID()); known {
		m.tree.SourceInfo().SetOffsetRange(added.ID(), place)
	}
}

func (m *instrumenter) nextID() int64 {
	m.lastID++
	return m.lastID
}
