package control

import (
	"cmp"
	"context"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// DeadLetters lists the records that could not be used, with the start of each.
func (c *Control) DeadLetters(ctx context.Context, filter controldb.DeadLetterFilter, page storage.Page) (storage.List[controldb.DeadLetter], error) {
	if err := cmp.Or(checkOptionalTenant(filter.Tenant), checkText("reason", filter.Reason, maxReason), checkCursor(page, ids.Ref)); err != nil {
		return storage.List[controldb.DeadLetter]{}, err
	}
	return c.Store.DeadLetters.List(ctx, filter, page)
}

// DeadLetter returns one with all of its record.
func (c *Control) DeadLetter(ctx context.Context, id string) (controldb.DeadLetter, error) {
	const missing = NotFoundError("dead letter")
	if !ids.Ref.Valid(id) {
		return controldb.DeadLetter{}, missing
	}
	letter, err := c.Store.DeadLetters.Get(ctx, id)
	return letter, orMissing(err, missing)
}
