package redis

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/hookferry/hookferry/services/internal/domain/health"
)

// HoldTTL is how long a report lasts. Senders renew their reports, so those of a dead sender expire.
const HoldTTL = 15 * time.Second

// OutageCause is what a sender has found to be broken on our side.
type OutageCause string

// The causes, as the API shows them.
const (
	// NoResponses means that most working endpoints have stopped responding.
	NoResponses  OutageCause = "no_answers"
	ResolverDown OutageCause = "resolver"
	ProxyDown    OutageCause = "proxy"
)

// Holds counts the endpoints whose deliveries senders are holding back. It is only for display.
type Holds struct {
	// Failing counts the endpoints whose deliveries wait in a grace period.
	Failing int `json:"failing"`
	// Unreachable counts the endpoints whose deliveries wait for an outage of our network to end.
	Unreachable int `json:"unreachable"`
	// Internal counts the endpoints whose deliveries wait for any other fault on our side to end.
	Internal int `json:"internal"`
	// ShortOfSlots counts the endpoints whose deliveries wait only because their sender has no free slot.
	ShortOfSlots int `json:"short_of_slots"`
	// Causes is empty unless there is an outage.
	Causes []OutageCause `json:"causes"`
}

// Equal reports whether both have the same counts and causes.
func (h Holds) Equal(other Holds) bool {
	return h.Failing == other.Failing && h.Unreachable == other.Unreachable && h.Internal == other.Internal &&
		h.ShortOfSlots == other.ShortOfSlots && slices.Equal(h.Causes, other.Causes)
}

type holdsReport struct {
	Holds
	Until time.Time `json:"until"`
}

// ReportHolds replaces a sender's report.
func (s *Store) ReportHolds(ctx context.Context, sender string, holds Holds) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if holds.Equal(Holds{}) {
		return s.client.HDel(ctx, s.holdsKey(), sender).Err()
	}
	report, _ := json.Marshal(holdsReport{holds, time.Now().Add(HoldTTL)}) // Numbers, strings and the current time always encode.
	return s.client.HSet(ctx, s.holdsKey(), sender, report).Err()
}

// Holds adds up the senders' reports, and removes those that have expired. It fails if the server takes no writes, since the
// reports are then out of date.
func (s *Store) Holds(ctx context.Context) (sum Holds, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	reports, err := s.client.HGetAll(ctx, s.holdsKey()).Result()
	if err != nil {
		return sum, err
	}
	for sender, text := range reports {
		var report holdsReport
		if json.Unmarshal([]byte(text), &report) != nil || time.Now().After(report.Until) {
			s.client.HDel(ctx, s.holdsKey(), sender)
			continue
		}
		sum.Failing += report.Failing
		sum.Unreachable += report.Unreachable
		sum.Internal += report.Internal
		sum.ShortOfSlots += report.ShortOfSlots
		sum.Causes = append(sum.Causes, report.Causes...)
	}
	slices.Sort(sum.Causes)
	sum.Causes = slices.Compact(sum.Causes)
	return sum, s.checkWritable(ctx)
}

// MarkUnreachable marks the endpoints whose deliveries wait for a fault on our side to end, and unmarks those that no longer do.
func (s *Store) MarkUnreachable(ctx context.Context, marked map[string]health.WaitReason, unmarked []string) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	_, err := s.client.Pipelined(ctx, func(pipe goredis.Pipeliner) error {
		for _, id := range unmarked {
			pipe.Del(ctx, s.unreachableKey(id))
		}
		for id, reason := range marked {
			pipe.Set(ctx, s.unreachableKey(id), string(reason), HoldTTL)
		}
		return nil
	})
	return err
}

// Unreachable returns the reasons of the endpoints that MarkUnreachable has marked.
func (s *Store) Unreachable(ctx context.Context, endpointIDs ...string) (map[string]health.WaitReason, error) {
	if len(endpointIDs) == 0 {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	unreachable := map[string]health.WaitReason{}
	for chunk := range slices.Chunk(endpointIDs, maxListLength) {
		keys := make([]string, len(chunk))
		for i, id := range chunk {
			keys[i] = s.unreachableKey(id)
		}
		marks, err := s.client.MGet(ctx, keys...).Result()
		if err != nil {
			return nil, fmt.Errorf("read from Redis which endpoints are out of reach: %w", err)
		}
		for i, mark := range marks {
			if reason, ok := mark.(string); ok {
				unreachable[chunk[i]] = health.WaitReason(reason)
			}
		}
	}
	return unreachable, nil
}

func (s *Store) holdsKey() string { return s.healthKey + ":holds" }

func (s *Store) unreachableKey(endpointID string) string {
	return s.healthKey + ":unreachable:" + endpointID
}
