package redis

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	goredis "github.com/redis/go-redis/v9"
)

// HoldLife is how long a report lasts. Senders renew theirs, so those of one that died run out.
const HoldLife = 15 * time.Second

// OutageCause is what a sender has found to be broken on our side.
type OutageCause string

// The causes, as the API shows them.
const (
	// NoAnswers means that most working endpoints have stopped answering.
	NoAnswers    OutageCause = "no_answers"
	ResolverDown OutageCause = "resolver"
	ProxyDown    OutageCause = "proxy"
)

// Holds is what senders hold back of their own accord. They report it only so that people can be told.
type Holds struct {
	// Failing counts the endpoints whose deliveries wait in a grace period.
	Failing int `json:"failing"`
	// Unreachable counts those whose deliveries wait for a fault of ours to end.
	Unreachable int `json:"unreachable"`
	// Causes is empty unless there is an outage.
	Causes []OutageCause `json:"causes"`
}

// Equal reports whether both say the same.
func (h Holds) Equal(other Holds) bool {
	return h.Failing == other.Failing && h.Unreachable == other.Unreachable && slices.Equal(h.Causes, other.Causes)
}

type holdsReport struct {
	Holds
	Until time.Time `json:"until"`
}

// ReportHolds replaces a sender's report.
func (b *Store) ReportHolds(ctx context.Context, sender string, holds Holds) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if holds.Equal(Holds{}) {
		return b.client.HDel(ctx, b.holdsKey(), sender).Err()
	}
	report, _ := json.Marshal(holdsReport{holds, time.Now().Add(HoldLife)}) // Numbers, texts and a time of this era cannot fail.
	return b.client.HSet(ctx, b.holdsKey(), sender, report).Err()
}

// Holds adds up the senders' reports, and removes those that have run out.
func (b *Store) Holds(ctx context.Context) (sum Holds, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	reports, err := b.client.HGetAll(ctx, b.holdsKey()).Result()
	if err != nil {
		return sum, err
	}
	for sender, text := range reports {
		var report holdsReport
		if json.Unmarshal([]byte(text), &report) != nil || time.Now().After(report.Until) {
			b.client.HDel(ctx, b.holdsKey(), sender)
			continue
		}
		sum.Failing += report.Failing
		sum.Unreachable += report.Unreachable
		sum.Causes = append(sum.Causes, report.Causes...)
	}
	slices.Sort(sum.Causes)
	sum.Causes = slices.Compact(sum.Causes)
	return sum, nil
}

// MarkUnreachable marks the endpoints whose deliveries wait for a fault of ours to end, and unmarks others.
func (b *Store) MarkUnreachable(ctx context.Context, marked, unmarked []string) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, err := b.client.Pipelined(ctx, func(pipe goredis.Pipeliner) error {
		for _, key := range b.unreachableKeys(unmarked) {
			pipe.Del(ctx, key)
		}
		for _, key := range b.unreachableKeys(marked) {
			pipe.Set(ctx, key, "1", HoldLife)
		}
		return nil
	})
	return err
}

// Unreachable returns those of the endpoints that are marked.
func (b *Store) Unreachable(ctx context.Context, endpointIDs ...string) (map[string]bool, error) {
	if len(endpointIDs) == 0 {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	marks, err := b.client.MGet(ctx, b.unreachableKeys(endpointIDs)...).Result()
	if err != nil {
		return nil, fmt.Errorf("read from Redis which endpoints are out of reach: %w", err)
	}
	unreachable := map[string]bool{}
	for i, mark := range marks {
		unreachable[endpointIDs[i]] = mark != nil
	}
	return unreachable, nil
}

func (b *Store) holdsKey() string { return b.entries + ":holds" }

func (b *Store) unreachableKeys(endpointIDs []string) []string {
	keys := make([]string, len(endpointIDs))
	for i, id := range endpointIDs {
		keys[i] = b.entries + ":unreachable:" + id
	}
	return keys
}
