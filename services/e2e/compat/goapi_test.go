package compat_test

import (
	"fmt"
	"go/types"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

func TestTheGoAPIKeepsAllThatWasReleased(t *testing.T) {
	t.Parallel()
	public, err := packages.Load(&packages.Config{Context: t.Context(), Mode: packages.NeedName | packages.NeedTypes, Dir: root}, "./pkg/...")
	require.NoError(t, err)
	require.Zero(t, packages.PrintErrors(public))
	var lines []string
	for _, p := range public {
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				lines = append(lines, declarations(p.Name+"."+name, object)...)
			}
		}
	}
	checkBaseline(t, "pkg.txt", lines)
}

func declarations(name string, object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("%s const %s = %s", name, typeString(object.Type()), object.Val().ExactString())}
	case *types.Var:
		return []string{name + " var " + typeString(object.Type())}
	case *types.TypeName:
		return append(shape(name, object.Type()), methods(name, object.Type())...)
	}
	return []string{name + " " + typeString(object.Type())}
}

// shape gives each field a line, because a struct may gain fields. An interface
// has one line, because a further method would break those who implement it.
func shape(name string, of types.Type) []string {
	fields, isStruct := of.Underlying().(*types.Struct)
	if !isStruct {
		return []string{name + " type " + typeString(of.Underlying())}
	}
	lines := []string{name + " type struct"}
	for field := range fields.Fields() {
		if field.Exported() {
			lines = append(lines, fmt.Sprintf("%s.%s field %s", name, field.Name(), typeString(field.Type())))
		}
	}
	return lines
}

func methods(name string, of types.Type) (lines []string) {
	ofValue := types.NewMethodSet(of)
	for method := range types.NewMethodSet(types.NewPointer(of)).Methods() {
		receiver := "pointer"
		if ofValue.Lookup(method.Obj().Pkg(), method.Obj().Name()) != nil {
			receiver = "value"
		}
		if method.Obj().Exported() {
			lines = append(lines, fmt.Sprintf("%s.%s %s %s", name, method.Obj().Name(), receiver, typeString(method.Type())))
		}
	}
	return lines
}

// typeString leaves out the names of a function's parameters, which no caller depends on.
func typeString(of types.Type) string {
	if f, isFunc := of.(*types.Signature); isFunc && f.TypeParams() == nil {
		of = types.NewSignatureType(nil, nil, nil, unnamed(f.Params()), unnamed(f.Results()), f.Variadic())
	}
	return strings.ReplaceAll(types.TypeString(of, nil), "github.com/hookferry/hookferry/pkg/", "")
}

func unnamed(list *types.Tuple) *types.Tuple {
	var plain []*types.Var
	for v := range list.Variables() {
		plain = append(plain, types.NewParam(0, nil, "", v.Type()))
	}
	return types.NewTuple(plain...)
}
