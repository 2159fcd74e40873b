package expr

import (
	"maps"
	"slices"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
)

// AnyItem stands in a path for the items of a list.
const AnyItem = "[]"

// Paths lists the fields of a variable that an expression names, as far as its text says. data.lines.map(l, l.sku) names
// [lines] and [lines, AnyItem, sku]. An expression with a mistake in its syntax names none.
func (l *Language) Paths(expression, variable string) (paths [][]string) {
	env, err := l.environment()
	if err != nil || l.MaxLength > 0 && len([]rune(expression)) > l.MaxLength {
		return nil
	}
	parsed, issues := env.Parse(expression)
	if issues.Err() != nil {
		return nil
	}
	var visit func(ast.NavigableExpr, pathScope)
	visit = func(e ast.NavigableExpr, scope pathScope) {
		if path, _ := scope.pathOf(e); len(path) > 0 && e.Kind() != ast.IdentKind {
			paths = append(paths, path)
		}
		for _, child := range e.Children() {
			if e.Kind() == ast.ComprehensionKind && child.ID() != e.AsComprehension().IterRange().ID() {
				visit(child, scope.inside(e.AsComprehension()))
			} else {
				visit(child, scope)
			}
		}
	}
	visit(ast.NavigateAST(parsed.NativeRep()), pathScope{variable: nil})
	return paths
}

// pathScope has the path that each name stands for.
type pathScope map[string][]string

func (s pathScope) inside(loop ast.ComprehensionExpr) pathScope {
	inner := maps.Clone(s)
	delete(inner, loop.IterVar())
	if path, isKnown := s.step(loop.IterRange(), AnyItem); isKnown {
		inner[loop.IterVar()] = path
	}
	return inner
}

func (s pathScope) pathOf(e ast.Expr) (path []string, isKnown bool) {
	switch e.Kind() {
	case ast.IdentKind:
		path, isKnown = s[e.AsIdent()]
	case ast.SelectKind:
		return s.step(e.AsSelect().Operand(), e.AsSelect().FieldName())
	case ast.CallKind:
		switch args := e.AsCall().Args(); e.AsCall().FunctionName() {
		case operators.OptSelect, operators.Index, operators.OptIndex:
			return s.step(args[0], keyOf(args[1]))
		case operators.In:
			return s.step(args[1], keyOf(args[0]))
		}
	}
	return path, isKnown
}

func (s pathScope) step(from ast.Expr, key string) ([]string, bool) {
	if path, isKnown := s.pathOf(from); isKnown {
		return append(slices.Clip(path), key), true
	}
	return nil, false
}

func keyOf(e ast.Expr) string {
	if name, isText := e.AsLiteral().(types.String); isText {
		return string(name)
	}
	return AnyItem
}
