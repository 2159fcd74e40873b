package api

import (
	"context"

	"github.com/hookferry/hookferry/services/internal/control"
)

// EndpointImport is a batch of endpoints, each identified by its tenant and its external_id.
type EndpointImport struct {
	Items   []ImportedEndpoint `json:"items" maxItems:"500" nullable:"false"`
	DryRun  bool               `json:"dry_run,omitempty" doc:"Only say what would happen."`
	Planned map[string]int     `json:"planned,omitempty" doc:"In a dry run: by tenant, how many endpoints earlier batches would have created. They count towards its limit."`
}

// ImportedEndpoint needs a tenant and an external_id, and a url if it is new.
type ImportedEndpoint struct {
	Tenant string  `json:"tenant,omitempty"`
	URL    *string `json:"url,omitempty"`
	Status string  `json:"status,omitempty" doc:"enabled, disabled or paused. It counts only if the endpoint is new."`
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
