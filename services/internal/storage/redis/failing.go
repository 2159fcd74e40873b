package redis

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
)

// Failing returns up to limit enabled endpoints whose latest attempt failed, each with the time of that attempt. apply.lua keeps this index,
// and a healthy delivery does not run that script. The result may be out of date for an endpoint, so check it with Read.
func (s *Store) Failing(ctx context.Context, limit int) (map[string]time.Time, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	failedAt := map[string]time.Time{}
	for cursor := uint64(0); ; {
		pairs, next, err := s.client.HScan(ctx, s.failingKey(), cursor, "", maxListLength).Result()
		if err != nil {
			return nil, fmt.Errorf("read the failing endpoints from Redis: %w", err)
		}
		for pair := range slices.Chunk(pairs, 2) {
			if len(failedAt) == limit {
				return failedAt, nil
			}
			millis, _ := strconv.ParseInt(pair[1], 10, 64) // Only numbers are stored.
			failedAt[pair[0]] = storage.FromMillis(millis)
		}
		if cursor = next; cursor == 0 {
			return failedAt, nil
		}
	}
}

// FailedAt is Failing for the given endpoints only.
func (s *Store) FailedAt(ctx context.Context, endpointIDs []string) (map[string]time.Time, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	values, err := s.readFields(ctx, s.failingKey(), endpointIDs)
	failedAt := map[string]time.Time{}
	for i, value := range values {
		if millis, err := strconv.ParseInt(value, 10, 64); err == nil {
			failedAt[endpointIDs[i]] = storage.FromMillis(millis)
		}
	}
	return failedAt, err
}

// indexFailing rebuilds the index from a snapshot, which knows only when each run of failures began.
func (s *Store) indexFailing(ctx context.Context, snapshot Snapshot) error {
	index := map[string]string{}
	for field, entry := range snapshot {
		if strings.HasSuffix(field, graceSuffix) {
			continue
		}
		if state, err := parseState(entry); err == nil && state.Failures > 0 && !state.Disabled() {
			index[field] = strconv.FormatInt(storage.ToMillis(state.FailingSince), 10)
		}
	}
	if len(index) == 0 {
		return nil
	}
	return s.client.HSet(ctx, s.failingKey(), index).Err()
}

func (s *Store) failingKey() string { return s.healthKey + ":failing" }
