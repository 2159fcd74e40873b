package source

import (
	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"

	"github.com/hookferry/hookferry/services/internal/domain/celjson"
)

// path selects a part of a record's value. It is written as CEL, but is followed rather than
// evaluated, which costs less, copies nothing and reaches any depth.
type path []step

// step selects the array item at index, or the object member if index is negative.
type step struct {
	member string
	index  int
}

// parsePath reports false for any other expression.
func parsePath(text string) (path, bool) {
	tree, ok := parseSyntax(text)
	if !ok {
		return nil, false
	}
	return pathOf(tree.Expr())
}

// parseSyntax parses an expression without checking its names and types.
func parseSyntax(text string) (*ast.AST, bool) {
	env, err := cel.NewEnv(cel.OptionalTypes())
	if err != nil {
		return nil, false
	}
	parsed, issues := env.Parse(text)
	if issues.Err() != nil {
		return nil, false
	}
	return parsed.NativeRep(), true
}

func pathOf(e ast.Expr) (path, bool) {
	switch {
	case e.Kind() == ast.SelectKind && !e.AsSelect().IsTestOnly():
		p, ok := pathOf(e.AsSelect().Operand())
		return append(p, step{member: e.AsSelect().FieldName(), index: -1}), ok
	case e.Kind() == ast.CallKind && e.AsCall().FunctionName() == operators.Index:
		p, ok := pathOf(e.AsCall().Args()[0])
		switch subscript := e.AsCall().Args()[1].AsLiteral().(type) {
		case types.String:
			return append(p, step{member: string(subscript), index: -1}), ok
		case types.Int:
			return append(p, step{index: int(subscript)}), ok && subscript >= 0
		}
	}
	return nil, e.AsIdent() == "value"
}

// find returns the bytes at the path. They are a slice of the record, not a copy.
func (p path) find(n *celjson.Node) (_ []byte, err error) {
	for _, next := range p {
		if next.index >= 0 {
			n, err = n.Item(next.index)
		} else {
			n, err = n.Member(next.member)
		}
		if err != nil {
			return nil, err
		}
	}
	return n.Raw(), nil
}
