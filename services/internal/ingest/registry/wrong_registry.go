package registry

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// markKnown notes that the registry is the right one for a topic.
func (c *Client) markKnown(topic string) {
	_ = c.knownTopics.put(topic, true, 0, c.now()) // Without room, the registry is asked again.
}

// checkTopic fails if the registry seems not to be the producer's, where every record would be a dead letter: none of the
// topic's records has been read with it, and it has no subject for the topic.
func (c *Client) checkTopic(ctx context.Context, topic string) error {
	if c.knownTopics.get(topic) {
		return nil
	}
	subjects, err := get[[]string](ctx, c.api, "/subjects?deleted=true")
	switch {
	case isListUnavailable(err):
	case err != nil:
		return err
	case !slices.ContainsFunc(subjects, func(subject string) bool { return isSubjectOf(topic, subject) }):
		return fmt.Errorf("it has no subject for the topic %s; check that schema_registry.url is the producer's registry and context", topic)
	}
	c.markKnown(topic)
	return nil
}

// trust returns nil if a record that does not fit its schema is at fault itself. Another registry has the same ids for other
// schemas.
func (c *Client) trust(ctx context.Context, l lookup, a *lookupResult) error {
	if !c.knownTopics.get(l.topic) {
		isForeign, err := c.api.isOfOtherTopics(ctx, l)
		if err != nil {
			return err
		}
		if isForeign {
			if err := c.checkTopic(ctx, l.topic); err != nil {
				return fmt.Errorf("the %s does not fit it, the registry has it only for other topics, and %w", l.part.name, err)
			}
		}
	}
	a.isTrusted.Store(true)
	return nil
}

// isSubjectOf takes the topic's name and then -key, -value or a record's name. A mirrored topic has its origin's name after a
// prefix.
func isSubjectOf(topic, subject string) bool {
	subject = contextPrefix.ReplaceAllString(subject, "")
	name := subject[:max(strings.LastIndexByte(subject, '-'), 0)]
	return name == topic || name != "" && strings.HasSuffix(topic, "."+name)
}
