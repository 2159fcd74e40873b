package control

import (
	"context"

	"github.com/hookferry/hookferry/services/internal/ids"
	"github.com/hookferry/hookferry/services/internal/store"
)

// DeadLetters lists the records that could not be used, with the start of each.
func (c *Control) DeadLetters(ctx context.Context, page store.Page) (store.List[store.DeadLetter], error) {
	if err := checkCursor(page, ids.Ref); err != nil {
		return store.List[store.DeadLetter]{}, err
	}
	return c.Store.DeadLetters(ctx, page)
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

func checkCursor(page store.Page, kind ids.Kind) error {
	if page.Before != "" && !kind.Valid(page.Before) {
		return invalidf("cursor", "is not a next_cursor of this list")
	}
	return nil
}
