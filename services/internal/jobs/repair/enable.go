package repair

import (
	"context"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// enabling revives the endpoints that their profiles disabled. What a person disabled stays so.
type enabling struct{ *job }

func (enabling) prepare(context.Context) error { return nil }

func (r enabling) count(ctx context.Context) (int64, error) { return countAll(ctx, r.read) }

func (r enabling) read(ctx context.Context, bookmark string) ([]*endpoint.Endpoint, string, error) {
	filter := controldb.EndpointFilter{Tenant: r.state.Tenant, DisabledSince: r.state.Since, DisabledUntil: r.state.Until, ByRules: true}
	page, err := r.Endpoints.Search(ctx, filter, storage.Page{Before: bookmark, Limit: 100})
	return page.Items, page.Next, err
}

func (r enabling) advance(ctx context.Context) (bool, error) {
	batch, next, err := r.read(ctx, r.state.Cursor)
	if err != nil {
		return false, err
	}
	for _, e := range batch {
		revived, err := r.Recoveries.EnableAndRecover(ctx, e, r.state.Since, r.state.Rate)
		switch {
		case err != nil:
			return false, err
		case revived:
			r.state.Done++
		default:
			r.state.Skipped++
		}
	}
	r.state.Cursor = next
	return next != "", nil
}
