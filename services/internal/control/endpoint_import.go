package control

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// importNotesLost marks a repaired endpoint. Its next import cannot tell what has changed in the file, and would undo the repair, so it
// only takes new notes.
const importNotesLost = "notes_lost"

// Import is a batch of endpoints from another system, each identified by its tenant and its external id.
type Import struct {
	Rows   []ImportRow
	DryRun bool
	// Planned counts, by tenant, what the earlier batches of a dry run would have created.
	Planned map[string]int
}

// ImportRow is one endpoint.
type ImportRow struct {
	Tenant, Status string
	Settings
}

// Outcome is what an import did with a row.
type Outcome string

// The outcomes, as the API shows them.
const (
	Created   Outcome = "created"
	Updated   Outcome = "updated"
	Unchanged Outcome = "unchanged"
	Refused   Outcome = "refused"
)

// ImportResult is for the row at the same position.
type ImportResult struct {
	Outcome    Outcome
	EndpointID string
	// Problem says why the row was refused.
	Problem error
}

// Import creates or updates an endpoint for every valid row. A setting is applied only if it differs from the last import's, so a rerun
// does not undo later changes, such as a rotated secret, a corrected URL or a disable.
func (es *Endpoints) Import(ctx context.Context, batch Import) ([]ImportResult, error) {
	settings := make([]*Settings, len(batch.Rows))
	for i := range batch.Rows {
		settings[i] = &batch.Rows[i].Settings
	}
	es.lookUp(ctx, settings...)
	results := make([]ImportResult, len(batch.Rows))
	return results, es.store.Batch(ctx, batch.DryRun, func(b *controldb.EndpointBatch) error {
		for i, row := range batch.Rows {
			limit := es.maxPerTenant
			if batch.DryRun {
				limit -= batch.Planned[row.Tenant]
			}
			result, err := es.importRow(ctx, b, row, limit)
			if _, isFieldError := errors.AsType[*FieldError](err); isFieldError {
				result = ImportResult{Outcome: Refused, Problem: err}
			} else if err != nil {
				return err
			}
			if batch.DryRun && result.Outcome == Created {
				result.EndpointID = ""
			}
			results[i] = result
		}
		return nil
	})
}

func (es *Endpoints) importRow(ctx context.Context, b *controldb.EndpointBatch, row ImportRow, limit int) (ImportResult, error) {
	if row.ExternalID == nil || *row.ExternalID == "" {
		return ImportResult{}, invalidf("external_id", "is required")
	}
	if row.Status != "" && row.Status != statusEnabled && row.Status != statusDisabled && row.Status != statusPaused {
		return ImportResult{}, invalidf("status", "must be enabled, disabled or paused")
	}
	if err := cmp.Or(checkTenant(row.Tenant), invalid("external_id", endpoint.CheckExternalID(*row.ExternalID))); err != nil {
		return ImportResult{}, err
	}
	e, err := b.Find(ctx, row.Tenant, *row.ExternalID)
	if errors.Is(err, storage.ErrNotFound) {
		return es.importNew(ctx, b, row, limit)
	} else if err != nil {
		return ImportResult{}, err
	}
	return es.importExisting(ctx, b, row, e)
}

func (es *Endpoints) importNew(ctx context.Context, b *controldb.EndpointBatch, row ImportRow, limit int) (result ImportResult, err error) {
	// The partner's receiver exists already, so it was not written for the newest version.
	e, creds, err := es.newEndpoint(ctx, row.Tenant, row.Settings, es.payloadVersions.Oldest())
	if err != nil {
		return result, err
	}
	creds.Imported = map[string]string{}
	importStatus(e, row.Status, creds.Imported)
	maps.Copy(creds.Imported, row.digests())
	if e.Credentials, err = es.vault.Seal(e.ID, creds); err != nil {
		return result, err
	}
	err = b.Create(ctx, e, limit, auditEntry(ctx, "endpoint.create", e.Tenant, e.ID))
	if errors.Is(err, controldb.ErrTooManyEndpoints) {
		err = invalidf("tenant", "has reached the limit of %d endpoints (--max-endpoints)", es.maxPerTenant)
	}
	return ImportResult{Outcome: Created, EndpointID: e.ID}, err
}

func (es *Endpoints) importExisting(ctx context.Context, b *controldb.EndpointBatch, given ImportRow, e *endpoint.Endpoint) (ImportResult, error) {
	result := ImportResult{Outcome: Unchanged, EndpointID: e.ID}
	creds, err := es.open(e)
	if errors.Is(err, errDamaged) {
		return result, invalidf("external_id", "%v, with a PATCH or in the portal", errDamaged)
	} else if err != nil {
		return result, invalidf("external_id", "%v", errUnknownKey)
	}
	changed := given.changedFrom(creds.Imported).withoutNewBlanks(creds.Imported)
	if orZero(changed.Kind) == e.Kind.String() {
		changed.Kind = nil
	}
	if creds.Imported[importNotesLost] != "" {
		changed = Settings{}
	}
	changed = changed.withSecretsFrom(given.Settings, creds)
	fields, imported := changed.names(), map[string]string{}
	maps.Copy(imported, creds.Imported)
	if importStatus(e, given.Status, imported) {
		fields = append(fields, "status")
	}
	delete(imported, importNotesLost)
	if len(fields) == 0 && maps.Equal(imported, creds.Imported) {
		return result, nil
	}
	before := creds
	if err := es.apply(ctx, changed, e, &creds); err != nil {
		return result, err
	}
	creds.KeepURLsOf(before)
	maps.Copy(imported, given.digests())
	creds.Imported = imported
	if e.Credentials, err = es.vault.Seal(e.ID, creds); err != nil {
		return result, err
	}
	if len(fields) == 0 {
		// Only the notes are new.
		return result, b.Update(ctx, e)
	}
	update := auditEntry(ctx, "endpoint.update", e.Tenant, e.ID)
	result.Outcome, update.Fields = Updated, fields
	return result, b.Update(ctx, e, update)
}
