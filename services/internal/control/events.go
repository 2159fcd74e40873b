package control

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/event"
	"github.com/hookferry/hookferry/services/internal/ids"
	"github.com/hookferry/hookferry/services/internal/store"
)

// Publish takes an event in its JSON form, and returns its id once Kafka has it.
// onlyFor, if set, is the one tenant that the caller may publish for.
func (c *Control) Publish(ctx context.Context, eventJSON []byte, onlyFor string) (string, error) {
	e, err := event.ParseJSON(eventJSON)
	if err != nil {
		return "", err
	}
	if onlyFor != "" && e.GetTenant() != onlyFor {
		return "", ForbiddenError("this key is only for the tenant " + onlyFor)
	}
	if e.GetId() == "" {
		e.Id = ids.Event.New(time.Now())
	}
	return e.GetId(), c.write(ctx, c.Tracer.Stamp(ctx, c.Kafka.Prefix.EventRecord(e)))
}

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
