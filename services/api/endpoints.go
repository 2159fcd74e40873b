package api

import (
	"cmp"
	"context"
	"net/http"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage"
)

const endpointPath = tenantPath + "/endpoints/{id}"

type createEndpointInput struct {
	InTenant
	Body NewEndpoint
}

type listEndpointsInput struct {
	InTenant
	Paging
	// The format tag makes checkParams reject an empty value, which would otherwise list every endpoint.
	ExternalID string `query:"external_id" format:"text" minLength:"1" doc:"Only the endpoint with this external id."`
}

// TestRequest is the optional body of a test.
type TestRequest struct {
	EventType string `json:"event_type,omitempty" doc:"A type of the catalogue, whose example is sent. hookferry.test if absent."`
}

type testEndpointInput struct {
	ByID
	Body *TestRequest
}

type updateEndpointInput struct {
	ByID
	Body EndpointPatch
}

func (s *server) routeEndpoints() {
	const tag = "Endpoints"
	route(s, operation(tag, "createEndpoint", "POST "+tenantPath+"/endpoints", http.StatusCreated, "Create an endpoint"), s.createEndpoint)
	route(s, operation(tag, "listEndpoints", "GET "+tenantPath+"/endpoints", http.StatusOK, "List the endpoints"), s.listEndpoints)
	route(s, operation(tag, "getEndpoint", "GET "+endpointPath, http.StatusOK, "Read an endpoint"), onEndpoint(s.Control.Endpoints.Get))
	route(s, operation(tag, "updateEndpoint", "PATCH "+endpointPath, http.StatusOK, "Change an endpoint"), s.updateEndpoint)
	route(s, operation(tag, "importEndpoints", "POST /v1/endpoints/import", http.StatusOK, "Create or update many endpoints, by external id"), s.importEndpoints)
	s.routeSecrets(tag)
	route(s, operation(tag, "testEndpoint", "POST "+endpointPath+"/test", http.StatusOK, "Send one sample now"), s.testEndpoint)
	route(s, operation(tag, "enableEndpoint", "POST "+endpointPath+"/enable", http.StatusOK, "Switch an endpoint on"), onEndpoint(s.Control.Endpoints.Enable))
	route(s, operation(tag, "disableEndpoint", "POST "+endpointPath+"/disable", http.StatusOK, "Switch an endpoint off"), onEndpoint(s.Control.Endpoints.Disable))
	route(s, operation(tag, "pauseEndpoint", "POST "+endpointPath+"/pause", http.StatusOK, "Make deliveries wait"), onEndpoint(s.Control.Endpoints.Pause))
	route(s, operation(tag, "resumeEndpoint", "POST "+endpointPath+"/resume", http.StatusOK, "Send what has waited"), onEndpoint(s.Control.Endpoints.Resume))
	route(s, operation(tag, "suspendEndpoint", "POST "+endpointPath+"/suspend", http.StatusOK, "Switch an endpoint off so that its partner cannot switch it on"),
		onEndpoint(s.Control.Endpoints.Suspend))
	routeEmpty(s, operation(tag, "deleteEndpoint", "DELETE "+endpointPath, http.StatusNoContent, "Delete an endpoint"),
		func(ctx context.Context, in *ByID) error { return s.Control.Endpoints.Delete(ctx, in.Tenant, in.ID) })
}

// onEndpoint wraps, as a handler, an operation that takes an endpoint's id and returns the endpoint.
func onEndpoint(operate func(ctx context.Context, tenant, id string) (*control.Endpoint, error)) func(context.Context, *ByID) (Endpoint, error) {
	return func(ctx context.Context, in *ByID) (Endpoint, error) {
		e, err := operate(ctx, in.Tenant, in.ID)
		if err != nil {
			return Endpoint{}, err
		}
		return endpointOf(e), nil
	}
}

func (s *server) createEndpoint(ctx context.Context, in *createEndpointInput) (CreatedEndpoint, error) {
	e, secret, err := s.Control.Endpoints.Create(ctx, in.Tenant, in.Body.settings(in.Body.URL))
	if err != nil {
		return CreatedEndpoint{}, err
	}
	return CreatedEndpoint{Endpoint: endpointOf(e), Secret: secret, PullToken: e.PullToken}, nil
}

func (s *server) listEndpoints(ctx context.Context, in *listEndpointsInput) (_ List[Endpoint], err error) {
	var page storage.List[*control.Endpoint]
	if in.ExternalID != "" {
		page, err = s.Control.Endpoints.ListByExternalID(ctx, in.Tenant, in.ExternalID)
	} else {
		page, err = s.Control.Endpoints.List(ctx, in.Tenant, in.page())
	}
	return listOf(page, endpointOf), err
}

func (s *server) updateEndpoint(ctx context.Context, in *updateEndpointInput) (Endpoint, error) {
	e, err := s.Control.Endpoints.Update(ctx, in.Tenant, in.ID, in.Body.settings(in.Body.URL))
	if err != nil {
		return Endpoint{}, err
	}
	return endpointOf(e), nil
}

func (s *server) testEndpoint(ctx context.Context, in *testEndpointInput) (DeliveryDetail, error) {
	d, err := s.Control.Deliveries.Test(ctx, in.Tenant, in.ID, cmp.Or(in.Body, &TestRequest{}).EventType)
	if err != nil {
		return DeliveryDetail{}, err
	}
	return detailOf(d), nil
}

// EndpointImport is a batch of endpoints, each identified by its tenant and its external_id.
type EndpointImport struct {
	Items   []ImportedEndpoint `json:"items" maxItems:"500" nullable:"false"`
	DryRun  bool               `json:"dry_run,omitempty" doc:"Only say what would happen."`
	Planned map[string]int     `json:"planned,omitempty" doc:"In a dry run: by tenant, how many endpoints earlier batches would have created. They count towards its limit."`
}

// ImportedEndpoint needs a tenant and an external_id, and, if it is new, a url or what its kind needs.
type ImportedEndpoint struct {
	Tenant string  `json:"tenant,omitempty"`
	URL    *string `json:"url,omitempty"`
	Status string  `json:"status,omitempty" doc:"enabled, disabled or paused. Applied if it differs from the last import's. An import enables or resumes only an endpoint that an import stopped."`
	EndpointOptions
}

// ImportResults has a result for each item, in the same order.
type ImportResults struct {
	Items []ImportResult `json:"items" nullable:"false"`
}

// ImportResult is the outcome of one item.
type ImportResult struct {
	Outcome string  `json:"outcome" enum:"created,updated,unchanged,refused"`
	ID      *string `json:"id" doc:"The endpoint. Null if it was refused, or only a dry run created it."`
	Error   *string `json:"error" doc:"Why it was refused, beginning with the field."`
}

type importInput struct{ Body EndpointImport }

func (s *server) importEndpoints(ctx context.Context, in *importInput) (ImportResults, error) {
	rows := convertAll(in.Body.Items, func(e ImportedEndpoint) control.ImportRow {
		return control.ImportRow{Tenant: e.Tenant, Status: e.Status, Settings: e.settings(e.URL)}
	})
	results, err := s.Control.Endpoints.Import(ctx, control.Import{Rows: rows, DryRun: in.Body.DryRun, Planned: in.Body.Planned})
	return ImportResults{Items: convertAll(results, importResultOf)}, err
}

func importResultOf(r control.ImportResult) ImportResult {
	result := ImportResult{Outcome: string(r.Outcome), ID: orNull(r.EndpointID)}
	if r.Problem != nil {
		result.Error = new(r.Problem.Error())
	}
	return result
}
