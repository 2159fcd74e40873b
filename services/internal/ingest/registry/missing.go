package registry

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// fetchTimeout bounds fetching a schema with all its references, from all servers.
const fetchTimeout = 2 * time.Minute

// Missing is the error for a record whose schema is not cached.
type Missing struct {
	client *Client
	lookup lookup
	// written is the record's timestamp.
	written time.Time
	isFar   bool
}

func (m *Missing) Error() string {
	return fmt.Sprintf("the %s's schema %s has not been fetched from the registry yet", m.lookup.part.name, m.lookup.id.text())
}

// Fetch asks the registry once. After an error, which means that the registry is down, refuses us or may be behind, wait and
// call it again. After nil, decode the record again: that gives JSON, the reason for a dead letter, or its other schema's
// Missing.
func (m *Missing) Fetch(ctx context.Context) error {
	l := m.lookup
	done := m.client.fetches.DoChan(fmt.Sprint(l.subject(), " ", l.id.text(), " ", l.maybeBinary), func() (any, error) {
		// Others may be waiting for the same request, so it outlives this caller.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), fetchTimeout)
		defer cancel()
		return nil, m.fetch(ctx)
	})
	select {
	case <-ctx.Done():
		return ctx.Err()
	case result := <-done:
		if result.Err != nil {
			return fmt.Errorf("fetch schema %s from the schema registry: %w", l.id.text(), result.Err)
		}
		return nil
	}
}

func (m *Missing) fetch(ctx context.Context) error {
	c, l := m.client, m.lookup
	if c.schemas.get(l) != nil || c.unknown.recent(l, c.now()) != nil {
		return nil
	}
	e, err := c.load(ctx, l)
	if cause, ok := errors.AsType[unusable](err); ok {
		e = &entry{err: fmt.Errorf("the %s's schema %s cannot be used: %.400s", l.part.name, l.id.text(), cause.Error())}
	} else if cause, ok := errors.AsType[notFoundError](err); ok {
		return c.unknown.add(ctx, m, cause, c.now())
	} else if err != nil {
		return err
	}
	c.unknown.found(l.id)
	e.added = c.now()
	return c.schemas.put(l, e)
}

func (c *Client) load(ctx context.Context, l lookup) (*entry, error) {
	s, err := c.api.schema(ctx, l)
	if err != nil {
		return nil, err
	}
	if l.maybeBinary {
		if foreign, err := c.api.isOfOtherTopics(ctx, l); foreign || err != nil {
			return &entry{err: errNotFound}, err
		}
	}
	if err := s.checkRules(); err != nil {
		return nil, err
	}
	references, err := c.api.referencesOf(ctx, s)
	if err != nil {
		return nil, err
	}
	return compile(s, references)
}
