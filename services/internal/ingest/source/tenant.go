package source

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
)

// broadcastMark replaces a "*" that the config file spells out. No record can hold it, so no record's text makes a broadcast.
var broadcastMark = rand.Text()

var tenantTypes = withLists(nameTypes...)

// tenantExpressions together give an event's tenants. Each gives one tenant or a list.
type tenantExpressions struct {
	parts []*expression
	// isList is set if the config file has a list of expressions.
	isList bool
	// readsBefore is set if an expression may read the old row of a change event.
	readsBefore bool
}

func (s *mapping) compileTenant(key setting.Value) (all tenantExpressions, err error) {
	text := key.Scalar()
	if len(itemsOf(key)) == 0 {
		return all, key.MustBe(`an expression, a list of at least one, or "*"`)
	}
	all.readsBefore = slices.ContainsFunc(itemsOf(key), func(item setting.Value) bool { return strings.Contains(item.Scalar(), "before") })
	if text == eventrule.AllTenants {
		text = strconv.Quote(text)
	} else if all.parts, err = s.compileEach(key, tenantTypes...); err != nil || text == "" {
		all.isList = true
		return all, err
	}
	// An error's column would be wrong in the marked text, which is why the text has been compiled as it was written.
	marked, err := s.compileText(key, markBroadcasts(text))
	all.parts = []*expression{marked}
	return all, err
}

// markBroadcasts replaces each "*" that is a result of the expression with broadcastMark.
func markBroadcasts(text string) string {
	tree, ok := parseSyntax(text)
	if !ok {
		return text
	}
	marked := []rune(text)
	for _, literal := range slices.Backward(broadcastsIn(tree.Expr())) {
		place, _ := tree.SourceInfo().GetOffsetRange(literal.ID())
		marked = slices.Replace(marked, int(place.Start), int(place.Stop), []rune(strconv.Quote(broadcastMark))...)
	}
	return string(marked)
}

// broadcastsIn lists those literals from left to right.
func broadcastsIn(e ast.Expr) []ast.Expr {
	if e.Kind() == ast.LiteralKind && e.AsLiteral() == types.String(eventrule.AllTenants) {
		return []ast.Expr{e}
	}
	switch call := e.AsCall(); call.FunctionName() {
	case operators.Conditional:
		return append(broadcastsIn(call.Args()[1]), broadcastsIn(call.Args()[2])...)
	case "dyn", "orValue":
		return broadcastsIn(call.Args()[0])
	}
	return nil
}

// set leaves the record's own tenants if the expression gives null.
func (all tenantExpressions) set(e *hookferryv1.Event, in *input) error {
	names, isList, err := all.evaluate(in)
	switch {
	case err != nil:
		return err
	case isList:
		return eventrule.SetTenants(e, names)
	case len(names) == 1:
		e.Tenant, e.Tenants = names[0], nil
	}
	return nil
}

// validOnes returns the tenants as a dead letter's header has them: one, several with commas between, or "*".
func (all tenantExpressions) validOnes(in *input) string {
	names, isList, _ := all.evaluate(in)
	names = slices.DeleteFunc(names, func(name string) bool {
		return eventrule.CheckTenant(name) != nil && (isList || name != eventrule.AllTenants)
	})
	slices.Sort(names)
	names = slices.Compact(names)
	return strings.Join(names[:min(len(names), eventrule.MaxTenants)], ",")
}

func (all tenantExpressions) evaluate(in *input) (names []string, isList bool, err error) {
	names, isList, err = all.evaluateParts(in)
	if err == nil {
		if err := all.checkDelete(in, names); err != nil {
			return nil, isList, err
		}
	}
	return names, isList, err
}

// evaluateParts goes on after an error, and returns the first.
func (all tenantExpressions) evaluateParts(in *input) (names []string, isList bool, first error) {
	isList = all.isList
	for _, e := range all.parts {
		items, givesList, err := e.items(in)
		isList = isList || givesList
		for _, item := range items {
			if name, itemErr := e.tenantName(item, in); itemErr == nil {
				names = append(names, name)
			} else if err == nil {
				err = itemErr
			}
		}
		if first == nil {
			first = err
		}
	}
	return names, isList, first
}

// tenantName removes padding, such as a CHAR column's.
func (e *expression) tenantName(value ref.Val, in *input) (string, error) {
	written, err := e.nameOf(value)
	if err != nil {
		return "", err
	}
	name, err := event.PlainText(e.field, written)
	switch {
	case name == broadcastMark:
		return eventrule.AllTenants, nil
	case name == eventrule.AllTenants:
		return "", e.errorf(`is "*", which makes a broadcast only where the expression spells it out as its whole result, as in value.to_all ? "*" : value.shop`)
	case err != nil && written == string(in.record.Key):
		if n, ok := in.mapping.integerKey(in.record); ok {
			return fmt.Sprint(n), nil
		}
	}
	return name, err
}

// withLists adds the types of lists of those types.
func withLists(plain ...*cel.Type) []*cel.Type {
	all := slices.Clone(plain)
	for _, t := range append(slices.Clone(plain), cel.DynType) {
		all = append(all, cel.ListType(t), cel.ListType(cel.OptionalType(t)))
	}
	return all
}
