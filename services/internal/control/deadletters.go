package control

import (
	"cmp"
	"context"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// DeadLetters reads the records that could not be used.
type DeadLetters struct {
	store *controldb.DeadLetters
}

// List lists the records that could not be used, with the start of each.
func (dl *DeadLetters) List(ctx context.Context, filter controldb.DeadLetterFilter, page storage.Page) (storage.List[controldb.DeadLetter], error) {
	if err := cmp.Or(checkOptionalTenant(filter.Tenant), checkText("reason", filter.Reason, maxReason), checkCursor(page, ids.Ref)); err != nil {
		return storage.List[controldb.DeadLetter]{}, err
	}
	return dl.store.List(ctx, filter, page)
}

// Get returns a dead letter with its whole record.
func (dl *DeadLetters) Get(ctx context.Context, id string) (controldb.DeadLetter, error) {
	const missing = NotFoundError("dead letter")
	if !ids.Ref.Valid(id) {
		return controldb.DeadLetter{}, missing
	}
	letter, err := dl.store.Get(ctx, id)
	return letter, orNotFound(err, missing)
}
