package api

import (
	"context"
	"net/http"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/version"
)

const versionChangesPath = "/version-changes"

// PayloadVersions is all versions, oldest first.
type PayloadVersions struct {
	Items []PayloadVersion `json:"items" nullable:"false"`
}

// PayloadVersion is one shape of the events' data.
type PayloadVersion struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// VersionChanges is what an endpoint would get in another payload version.
type VersionChanges struct {
	FromVersion *string      `json:"from_version" doc:"The endpoint's. Null if there are no versions."`
	ToVersion   *string      `json:"to_version"`
	Types       []TypeChange `json:"types" nullable:"false" doc:"The subscribed types that differ, by name."`
}

// TypeChange is how one event type differs between two versions.
type TypeChange struct {
	EventType        string        `json:"event_type" doc:"A name, or a pattern such as order.* for types that the catalogue does not list."`
	Before           *string       `json:"before" doc:"The example in from_version, as a string. Null if the catalogue has none."`
	After            *string       `json:"after" doc:"The example in to_version."`
	Fields           []FieldChange `json:"fields" nullable:"false" doc:"Empty unless there are both examples."`
	FilterProblem    *string       `json:"filter_problem" doc:"What goes wrong with the endpoint's filter in to_version."`
	TransformProblem *string       `json:"transform_problem" doc:"What goes wrong with the endpoint's transform in to_version."`
}

// FieldChange is one difference between two examples.
type FieldChange struct {
	Path     string  `json:"path" example:"data.lines[].sku"`
	Change   string  `json:"change" enum:"added,removed,retyped,changed" doc:"changed is another value of the same type."`
	FromType *string `json:"from_type" doc:"text, number, boolean, list, object or null. Null if the field is added."`
	ToType   *string `json:"to_type" doc:"Null if the field is removed."`
}

type versionChangesInput struct {
	ByID
	To string `query:"to" doc:"A payload version. The newest if absent."`
}

func (s *server) routePayloadVersions() {
	const tag = "Payload versions"
	route(s, operation(tag, "listPayloadVersions", "GET /v1/payload-versions", http.StatusOK, "List the payload versions, oldest first"),
		func(context.Context, *struct{}) (PayloadVersions, error) {
			return payloadVersionsOf(s.Control.EventTypes.Versions.All()), nil
		})
	route(s, operation(tag, "listTenantPayloadVersions", "GET "+tenantPath+"/payload-versions", http.StatusOK, "List the same, with a tenant's key"),
		func(_ context.Context, in *InTenant) (PayloadVersions, error) {
			versions, err := s.Control.EventTypes.VersionsFor(in.Tenant)
			return payloadVersionsOf(versions), err
		})
	route(s, operation(tag, "getVersionChanges", "GET "+endpointPath+versionChangesPath, http.StatusOK, "See what another version would change for an endpoint"),
		func(ctx context.Context, in *versionChangesInput) (VersionChanges, error) {
			change, err := s.Control.Deliveries.VersionChange(ctx, in.Tenant, in.ID, control.VersionTrial{To: in.To})
			return VersionChanges{FromVersion: orNull(change.From), ToVersion: orNull(change.To), Types: convertAll(change.Types, typeChangeOf)}, err
		})
}

func payloadVersionsOf(versions []*version.Version) PayloadVersions {
	return PayloadVersions{convertAll(versions, func(v *version.Version) PayloadVersion { return PayloadVersion{v.Name, v.Description} })}
}

func typeChangeOf(t control.TypeChange) TypeChange {
	return TypeChange{
		EventType: t.Type, Before: orNull(string(t.Before)), After: orNull(string(t.After)),
		FilterProblem: orNull(t.FilterProblem), TransformProblem: orNull(t.TransformProblem),
		Fields: convertAll(t.Fields, func(c version.Change) FieldChange {
			return FieldChange{Path: c.Path, Change: string(c.Kind), FromType: orNull(c.From), ToType: orNull(c.To)}
		}),
	}
}
