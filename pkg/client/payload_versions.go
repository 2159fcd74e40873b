package client

import (
	"context"
	"net/http"
	"net/url"
)

// PayloadVersion is one shape of the events' data.
type PayloadVersion struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// PayloadVersions lists the versions that a tenant's endpoints can be on, oldest first.
func (c *Client) PayloadVersions(ctx context.Context, tenant string) ([]PayloadVersion, error) {
	versions, err := call[struct {
		Items []PayloadVersion `json:"items"`
	}](ctx, c, c.inTenant(http.MethodGet, tenant, "payload-versions"))
	return versions.Items, err
}

// VersionChanges is what an endpoint would get in another payload version.
type VersionChanges struct {
	FromVersion string `json:"from_version"`
	ToVersion   string `json:"to_version"`
	// Types has the subscribed types that differ.
	Types []TypeChange `json:"types"`
}

// TypeChange is how one event type differs between two versions.
type TypeChange struct {
	EventType string `json:"event_type"`
	// Before and After are the catalogue's examples, as JSON. Fields is empty unless there are both.
	Before string        `json:"before"`
	After  string        `json:"after"`
	Fields []FieldChange `json:"fields"`
	// FilterProblem and TransformProblem say what goes wrong with the endpoint's own in the other version.
	FilterProblem    string `json:"filter_problem"`
	TransformProblem string `json:"transform_problem"`
}

// FieldChange is one difference between two examples.
type FieldChange struct {
	// Path is the field, such as data.lines[].sku.
	Path string `json:"path"`
	// Change is added, removed, retyped, or changed for another value of the same type.
	Change   string `json:"change"`
	FromType string `json:"from_type"`
	ToType   string `json:"to_type"`
}

// VersionChanges says what would change for an endpoint in the version to, or in the newest if that is empty. It changes nothing.
func (c *Client) VersionChanges(ctx context.Context, tenant, id, to string) (VersionChanges, error) {
	r := c.inTenant(http.MethodGet, tenant, "endpoints", id, "version-changes")
	if to != "" {
		r.query = url.Values{"to": {to}}
	}
	return call[VersionChanges](ctx, c, r)
}
