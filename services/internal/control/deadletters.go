package control

import (
	"cmp"
	"context"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

// DeadLetters lists the records that could not be used, with the start of each.
func (c *Control) DeadLetters(ctx context.Context, filter store.DeadLetterFilter, page store.Page) (store.List[store.DeadLetter], error) {
	if err := cmp.Or(checkOptionalTenant(filter.Tenant), checkText("reason", filter.Reason, maxReason), checkCursor(page, ids.Ref)); err != nil {
		return store.List[store.DeadLetter]{}, err
	}
	return c.Store.DeadLetters(ctx, filter, page)
}

// DeadLetter returns one with all of its record.
func (c *Control) DeadLetter(ctx context.Context, id string) (store.DeadLetter, error) {
	const missing = NotFoundError("dead letter")
	if !ids.Ref.Valid(id) {
		return store.DeadLetter{}, missing
	}
	letter, err := c.Store.DeadLetter(ctx, id)
	return letter, orMissing(err, missing)
}
