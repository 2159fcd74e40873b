package chlog

import (
	"context"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

func (l *Log) Count(ctx context.Context, filter deliverylog.Filter, atMost int64) (int64, error) {
	counted, err := l.CountFromOldest(ctx, filter, atMost)
	return counted.Count, err
}

func (l *Log) CountFromOldest(ctx context.Context, filter deliverylog.Filter, atMost int64) (c deliverylog.Counted, _ error) {
	s := l.newSearch(filter, span{before: storage.AfterAllIDs})
	// Few counts reach their limit in the oldest days, so trying those first would only add queries. Failures are common enough to.
	s.allDays = !filter.Missed
	for c.Count < atMost && !s.done() {
		found, err := s.step(ctx, int(min(atMost-c.Count, maxCandidates)))
		if err != nil {
			return deliverylog.Counted{}, err
		}
		if c.Count == 0 && len(found) > 0 {
			c.Oldest, _ = ids.Delivery.Time(found[0].id)
		}
		c.Count = min(c.Count+int64(len(found)), atMost)
	}
	return c, nil
}

// CountsQuickly is never true. Even a count of nothing reads every part's index, and so does the lookup of an event's other publications.
func (*Log) CountsQuickly(context.Context, string, string) (bool, error) { return false, nil }
