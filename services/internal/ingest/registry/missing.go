package registry

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

// fetchTimeout bounds fetching a schema with all its references, from all servers.
const fetchTimeout = 2 * time.Minute

// lookupResult is what the registry said to a lookup: a schema, or why there is none.
type lookupResult struct {
	schema digest
	err    error
	// isForeign is set for a key that may be binary, if only other topics have the schema.
	isForeign bool
	// fallbackUntil is set if the result was for another topic, and stands in during an outage.
	fallbackUntil time.Time
	// isTrusted says that a record which does not fit the schema is at fault itself, and not the choice of registry.
	isTrusted atomic.Bool
}

// Missing is the error for a record that cannot be judged without asking the registry, as when its schema is not cached.
type Missing struct {
	client *Client
	lookup lookup
	// written is the record's timestamp.
	written       time.Time
	isImplausible bool
	// mismatch is set if the schema is cached, but neither this record nor any before has fitted it.
	mismatch *lookupResult
}

func (m *Missing) Error() string {
	return fmt.Sprintf("the %s's schema %s has not been fetched from the registry yet", m.lookup.part.name, m.lookup.id.text())
}

// Fetch asks the registry once. After an error, which means that the registry is down, refuses us, may be behind or may be the
// wrong one, wait and call it again. After nil, decode the record again: that gives JSON, the reason for a dead letter, or
// another Missing.
func (m *Missing) Fetch(ctx context.Context) error {
	l := m.lookup
	done := m.client.fetches.DoChan(fmt.Sprint(l.subject(), " ", l.id.text(), " ", l.maybeBinary, m.mismatch != nil), func() (any, error) {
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
	if m.mismatch != nil {
		return c.trust(ctx, l, m.mismatch)
	}
	if a, _ := c.cached(l); a != nil || c.unknown.recent(l, c.now()) != nil {
		return nil
	}
	a, err := c.load(ctx, l)
	if cause, ok := errors.AsType[unusable](err); ok {
		a = &lookupResult{err: fmt.Errorf("the %s's schema %s cannot be used: %.400s", l.part.name, l.id.text(), cause.Error())}
	} else if cause, ok := errors.AsType[notFoundError](err); ok {
		return m.notFound(ctx, cause)
	} else if err != nil {
		if a = c.fallback(l, err); a == nil {
			return err
		}
	} else {
		c.cacheForAllTopics(ctx, l, a)
	}
	c.unknown.found(l.id)
	return c.results.put(l, a, 0, c.now())
}

// notFound returns nil once the record is to be a dead letter.
func (m *Missing) notFound(ctx context.Context, cause error) error {
	c := m.client
	if err := c.unknown.checkReplicaLag(ctx, m, cause, c.now()); err != nil {
		return err
	}
	// What is most likely no schema's id says nothing about the registry.
	if !m.isImplausible && !m.lookup.maybeBinary {
		if err := c.checkTopic(ctx, m.lookup.topic); err != nil {
			return fmt.Errorf("%w, and %w", cause, err)
		}
	}
	return c.unknown.add(m, cause, c.now())
}

func (c *Client) load(ctx context.Context, l lookup) (*lookupResult, error) {
	s, err := c.api.schema(ctx, l)
	if err != nil {
		return nil, err
	}
	a := &lookupResult{schema: s.digest()}
	if l.maybeBinary {
		if a.isForeign, err = c.api.isOfOtherTopics(ctx, l); err != nil {
			return nil, err
		}
		a.isTrusted.Store(true)
	}
	err = c.prepare(ctx, s, a.schema)
	if a.isForeign && errors.As(err, new(unusable)) {
		return &lookupResult{err: errNotFound}, nil
	}
	return a, err
}

// prepare puts the schema in the cache, and compiles it unless another topic has had it.
func (c *Client) prepare(ctx context.Context, s schema, name digest) error {
	if err := s.checkRules(); err != nil {
		return err
	}
	ready := c.schemas.get(name)
	if ready == nil {
		references, err := c.api.referencesOf(ctx, s)
		if err != nil {
			return err
		}
		if ready, err = compile(s, references); err != nil {
			return err
		}
	}
	return c.schemas.put(name, ready, ready.bytes, c.now())
}
