package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/backlog"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
)

// Backlogs counts all that waits in SQL for an endpoint, whether it is parked or in a key queue.
type Backlogs struct {
	parked *backlog.Store
	queued *keyqueue.Store
}

// Backlogs runs no query.
func (s *Store) Backlogs() Backlogs { return Backlogs{s.Backlog, s.KeyQueue} }

// Summaries returns a summary, by endpoint id, for each of the endpoints that has a backlog.
func (b Backlogs) Summaries(ctx context.Context, endpointIDs []string) (map[string]backlog.Summary, error) {
	summaries, err := b.parked.Summaries(ctx, endpointIDs)
	if err != nil {
		return nil, err
	}
	queues, err := b.queued.Summaries(ctx, endpointIDs, time.Now())
	if err != nil {
		return nil, fmt.Errorf("read the endpoints' queues: %w", err)
	}
	for _, queue := range queues {
		sum := summaries[queue.EndpointID]
		if sum.Count == 0 || queue.Since.Before(sum.Since) {
			sum.Since = queue.Since
		}
		sum.EndpointID, sum.Count, sum.Blocked = queue.EndpointID, sum.Count+queue.Size, queue.Size-queue.DueKeys
		summaries[queue.EndpointID] = sum
	}
	return summaries, nil
}

// BacklogTotals counts the deliveries of all backlogs.
type BacklogTotals struct {
	Parked int64
	keyqueue.Totals
}

// Largest counts all waiting deliveries, and lists the endpoints that have the most.
func (b Backlogs) Largest(ctx context.Context, limit int) (BacklogTotals, []backlog.Summary, error) {
	parked, largest, parkedErr := b.parked.Largest(ctx, limit)
	queued, endpointIDs, queuedErr := b.queued.Largest(ctx, limit)
	totals := BacklogTotals{parked, queued}
	if err := cmp.Or(parkedErr, queuedErr); err != nil || len(endpointIDs) == 0 {
		return totals, largest, err
	}
	for _, summary := range largest {
		endpointIDs = append(endpointIDs, summary.EndpointID)
	}
	summaries, err := b.Summaries(ctx, endpointIDs)
	largest = slices.SortedFunc(maps.Values(summaries), func(a, b backlog.Summary) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.EndpointID, b.EndpointID))
	})
	return totals, largest[:min(limit, len(largest))], err
}
