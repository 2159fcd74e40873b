package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/platform/backoff"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

const (
	// clickHouseStartTimeout is the longest that ClickHouse can delay a start.
	clickHouseStartTimeout = 10 * time.Second
	// clickHouseMigrateTimeout leaves time for a cluster to create its tables on every replica.
	clickHouseMigrateTimeout = 5 * time.Minute
)

// joinLog fails if the node's flags do not fit where the delivery log lives. It returns the tasks that keep the two in step.
func (n *node) joinLog(ctx context.Context) ([]task, error) {
	if n.embedded || !n.usesLog() {
		return nil, nil
	}
	var stage controldb.LogStage
	err := backoff.Retry(ctx, n.log, "find the delivery log", func(ctx context.Context) (err error) {
		stage, err = n.store.LocateLog(ctx)
		return err
	})
	if err == nil {
		err = stage.Admit(n.store.HasClickHouse())
	}
	switch {
	case err != nil:
		return nil, err
	case !n.store.HasClickHouse():
		return []task{n.watchLog}, nil
	case !stage.WritesClickHouse():
		n.log.Warn("the delivery log is back in PostgreSQL, so --clickhouse-url is ignored; remove it")
	case n.runs(topics.Projector) || n.runs(apiService):
		return n.prepareClickHouse(ctx), nil
	}
	return nil, nil
}

func (n *node) watchLog(ctx context.Context) error {
	host, _ := os.Hostname() // Without it, the process id must do.
	replica := fmt.Sprintf("%s (process %d on %s)", strings.Join(n.services, ", "), os.Getpid(), host)
	return n.store.WatchLog(storage.WithWorkload(ctx, storage.Leases, ""), replica)
}

// prepareClickHouse tries once, and leaves further tries to a task, because publishing and deliveries do not need ClickHouse.
func (n *node) prepareClickHouse(ctx context.Context) []task {
	prepare := func(ctx context.Context) error { return n.store.PrepareClickHouse(ctx, !n.awaitsSchema) }
	first, cancel := context.WithTimeout(ctx, clickHouseStartTimeout)
	defer cancel()
	if prepare(first) == nil {
		return nil
	}
	return []task{func(ctx context.Context) error {
		return backoff.RetryWithTimeout(ctx, n.log, "prepare ClickHouse", clickHouseMigrateTimeout, prepare)
	}}
}
