package repair

import (
	"context"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// enableRepair enables and recovers the endpoints that their profiles disabled. Those that a person disabled stay disabled.
type enableRepair struct{ *job }

func (enableRepair) prepare(context.Context) error { return nil }

func (r enableRepair) count(ctx context.Context) (int64, error) { return countAll(ctx, r.read) }

func (r enableRepair) read(ctx context.Context, cursor string) ([]*endpoint.Endpoint, string, error) {
	filter := controldb.EndpointFilter{Tenant: r.state.Tenant, DisabledSince: r.state.Since, DisabledUntil: r.state.Until, OnlyAutomatic: true}
	page, err := r.Endpoints.Search(ctx, filter, storage.Page{Before: cursor, Limit: 100})
	return page.Items, page.Next, err
}

func (r enableRepair) runBatch(ctx context.Context) (bool, error) {
	batch, next, err := r.read(ctx, r.state.Cursor)
	if err != nil {
		return false, err
	}
	for _, e := range batch {
		enabled, err := r.Recoveries.EnableAndRecover(ctx, e, r.state.Since, r.state.Rate)
		switch {
		case err != nil:
			return false, err
		case enabled:
			r.state.Done++
		default:
			r.state.Skipped++
		}
	}
	r.state.Cursor = next
	return next != "", nil
}
