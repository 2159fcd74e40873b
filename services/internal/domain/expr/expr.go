// Package expr is the expression language of filters, transforms, conversions and sources: CEL over JSON.
//
// A run's work is counted, not timed, so load never changes a result (meter.go). What passes through an expression
// keeps its bytes (celjson, and encode.go). instrument.go rewrites each expression so that both hold.
package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/ext"
	"cel.dev/cel-go/interpreter"
)

const (
	// A compiled expression takes about programBytes of memory, plus nodeBytes for each node of its syntax tree.
	programBytes, nodeBytes = 2 << 10, 100

	// typeVariable replaces a variable named "type", which is a CEL built-in. The @ keeps expressions from using it directly.
	typeVariable = "@type"
)

// Variable is a name that an expression can use.
type Variable struct {
	Name string
	Type *cel.Type
}

// Language is one use of expressions, such as filters. Do not change or copy it after the first Compile.
type Language struct {
	// Noun is what messages call an expression, such as "filter".
	Noun      string
	Variables []Variable
	Macros    []cel.Macro
	// Unknown, if set, gives the advice for a name that is not a variable. The default suits EventVariables.
	Unknown func(name string) string
	// MaxLength is in characters. 0 means no limit.
	MaxLength int
	// Trusted is for the operator's expressions. They may do more work, and are spared the rules against costly tricks.
	Trusted bool
	// NoAdvice is for expressions whose failures are read by people who cannot edit them.
	NoAdvice bool

	once   sync.Once
	env    *cel.Env
	envErr error
}

func (l *Language) environment() (*cel.Env, error) {
	l.once.Do(func() {
		options := slices.Concat(meterDeclarations(), functions(), []cel.EnvOption{
			cel.OptionalTypes(), ext.Strings(), cel.CrossTypeNumericComparisons(true), cel.Macros(l.Macros...),
			cel.ASTValidators(cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals()),
		})
		if !l.Trusted {
			options = append(options, cel.ParserRecursionLimit(64))
		}
		for _, v := range l.Variables {
			if v.Name == "type" {
				v.Name = typeVariable
			}
			options = append(options, cel.Variable(v.Name, v.Type))
		}
		l.env, l.envErr = cel.NewEnv(options...)
	})
	return l.env, l.envErr
}

// Compile validates and compiles an expression. An error gives the line and column where it can.
func (l *Language) Compile(expression string) (*Program, error) {
	if !utf8.ValidString(expression) || strings.ContainsRune(expression, 0) {
		return nil, errors.New("must be UTF-8 text without NUL")
	}
	if length := utf8.RuneCountInString(expression); l.MaxLength > 0 && length > l.MaxLength {
		return nil, fmt.Errorf("has %d characters; the limit is %d", length, l.MaxLength)
	}
	env, err := l.environment()
	if err != nil {
		return nil, err
	}
	parsed, issues := env.Parse(expression)
	if issues.Err() != nil {
		return nil, l.firstIssue(expression, issues)
	}
	if err := l.renameType(parsed.NativeRep()); err != nil {
		return nil, err
	}
	patternBytes, err := l.instrument(parsed.NativeRep())
	if err != nil {
		return nil, err
	}
	checked, issues := env.Check(parsed)
	if issues.Err() != nil {
		return nil, l.firstIssue(expression, issues)
	}
	program, err := env.Program(checked, cel.CustomDecoratorV2(plan), cel.OptimizeRegex(interpreter.MatchesRegexOptimization))
	if err != nil {
		return nil, err
	}
	tree := checked.NativeRep()
	return &Program{
		language: l, program: program, result: checked.OutputType(), places: tree.SourceInfo(),
		bytes: programBytes + int(ast.MaxID(tree))*nodeBytes + patternBytes,
	}, nil
}

func (l *Language) renameType(tree *ast.AST) (err error) {
	if !slices.ContainsFunc(l.Variables, func(v Variable) bool { return v.Name == "type" }) {
		return nil
	}
	ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		switch {
		case e.Kind() == ast.IdentKind && e.AsIdent() == "type":
			e.SetKindCase(nodes.NewIdent(e.ID(), typeVariable))
		case e.Kind() == ast.ComprehensionKind && (e.AsComprehension().IterVar() == "type" || e.AsComprehension().AccuVar() == "type"):
			err = errorAt(tree, e, "type is the event's type; give the loop's variable another name")
		}
	}))
	return err
}

func errorAt(tree *ast.AST, e ast.Expr, message string) error {
	at := tree.SourceInfo().GetStartLocation(e.ID())
	return fmt.Errorf("line %d, column %d: %s", at.Line(), at.Column()+1, message)
}
