package source

import (
	"fmt"
	"slices"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"

	"github.com/hookferry/hookferry/services/internal/platform/setting"
)

const wantedPath = `a path such as value, value.order, value.items[0] or value["the-order"]`

// path leads from a record's value to a part of it. It is written as CEL but not
// evaluated, because a computed value would not have the producer's bytes.
type path []step

// step is to a member, or to the item at index if that is not negative.
type step struct {
	member string
	index  int
}

func readPath(key setting.Value) (path, error) {
	env, err := environment()
	if err != nil {
		return nil, err
	}
	parsed, issues := env.Parse(key.Scalar())
	if issues.Err() != nil {
		return nil, key.MustBe(wantedPath)
	}
	p, ok := pathOf(parsed.NativeRep().Expr())
	if !ok {
		return nil, key.MustBe(wantedPath)
	}
	return p, nil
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

// find returns a part of the root's bytes, not a copy.
func (p path) find(n *node) ([]byte, error) {
	for _, next := range p {
		_ = n.open() // The root has checked the syntax.
		switch {
		case next.index >= len(n.items):
			return nil, fmt.Errorf("no such item: %d", next.index)
		case next.index >= 0:
			n = n.items[next.index]
		case n.members[next.member] == nil:
			return nil, fmt.Errorf("no such key: %s", next.member)
		default:
			n = n.members[next.member]
		}
		if n.err != nil {
			return nil, n.err
		}
	}
	return slices.Clip(n.raw), nil
}
