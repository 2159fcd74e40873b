package api

import (
	"cmp"
	"slices"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
)

// describeNulls marks optional request fields as nullable in the document, because huma treats null as absent.
func describeNulls(document *huma.OpenAPI) {
	for _, path := range document.Paths {
		for _, op := range []*huma.Operation{path.Post, path.Patch} {
			if op == nil || op.RequestBody == nil {
				continue
			}
			// The batch route's body is an inline array, which has no $ref.
			if ref := op.RequestBody.Content["application/json"].Schema.Ref; ref != "" {
				allowNulls(document.Components.Schemas.SchemaFromRef(ref))
			}
		}
	}
}

func allowNulls(body *huma.Schema) {
	for name, field := range body.Properties {
		switch {
		case field.ReadOnly || slices.Contains(body.Required, name):
		case len(field.OneOf) > 0:
			field.OneOf[0].Nullable = true
		default:
			field.Nullable = true
		}
	}
}

// rejectEmptyParams rejects an empty time, number or enum in the query, which huma would treat as absent.
func rejectEmptyParams(ctx huma.Context, next func(huma.Context)) {
	r, w := humago.Unwrap(ctx)
	query := r.URL.Query()
	for _, param := range ctx.Operation().Parameters {
		value := cmp.Or(param.Schema.Items, param.Schema)
		needsValue := value.Format != "" || len(value.Enum) > 0
		if needsValue && query.Has(param.Name) && query.Get(param.Name) == "" {
			newFieldProblem(param.Name, "is empty; give a value, or leave it out").write(w)
			return
		}
	}
	next(ctx)
}
