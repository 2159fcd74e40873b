package main

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/fanout"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/platform/backoff"
)

// topicsTimeout limits one attempt to prepare the topics, so that an unresponsive broker is reported.
const topicsTimeout = 15 * time.Second

// prepare waits until the topics and the tables exist.
func (n *node) prepare(ctx context.Context) error {
	if err := n.prepareTopics(ctx); err != nil || !n.needsStore() {
		return err
	}
	err := n.prepareStore(ctx)
	if err == nil {
		err = n.checkSettingsInUse(ctx)
	}
	if err == nil && n.runs(topics.Fanout) {
		err = fanout.ResolveStarts(ctx, n.fanout(nil))
	}
	return err
}

func (n *node) prepareTopics(ctx context.Context) error {
	what, prepare := "create the topics", n.kafka.PrepareTopics
	if n.awaitsTopics {
		what, prepare = "find the topics", n.kafka.RequireTopics
	}
	return backoff.RetryWithTimeout(ctx, n.log, what, topicsTimeout, func(ctx context.Context) error {
		return n.auth.Explain(prepare(ctx))
	})
}

func (n *node) prepareStore(ctx context.Context) error {
	prepare := n.store.Migrate
	if n.awaitsSchema {
		prepare = n.store.RequireSchema
	}
	var keyIDs []string
	err := backoff.Retry(ctx, n.log, "prepare the database", func(ctx context.Context) (err error) {
		if err = prepare(ctx); err == nil {
			keyIDs, err = n.store.Endpoints.EncryptionKeyIDs(ctx)
		}
		return err
	})
	if err != nil || !n.sends() {
		return err
	}
	for _, id := range keyIDs {
		if err := n.vault.CheckKeyID(id); err != nil {
			return err
		}
	}
	return nil
}
