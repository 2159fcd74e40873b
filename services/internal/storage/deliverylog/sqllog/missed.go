package sqllog

import (
	"context"
	"fmt"
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// What is missed is worked out when it is read, so it depends neither on the order of entries nor on the release that stored them. The
// indexes give the candidates: failed and skipped deliveries without a replay. keepMissed then looks at the other deliveries of each one's
// event, and of the events with the same id, its namesakes.

// provesArrival is the condition that a delivery, named aged, is all that keeps a later one of its event from counting as missed.
// Appending nothing to a column keeps the planner to the index on event_ref.
var provesArrival = fmt.Sprintf(`aged.status = %[1]d AND (aged.replayed_by <> '' OR aged.replay_of <> '') AND (SELECT 1 FROM deliveries later
	WHERE later.event_ref = aged.event_ref AND later.endpoint_id || '' = aged.endpoint_id AND later.id || '' > aged.id AND later.status <> %[1]d
	LIMIT 1) IS NOT NULL`, delivery.Delivered)

// idSource returns, in its own order, up to limit ids that follow from.
type idSource func(from string, limit int) ([]string, error)

// firstMissed returns the first candidates that are missed.
func (l *Log) firstMissed(ctx context.Context, candidates idSource, from string, limit int) (missed []string, _ error) {
	err := l.eachMissed(ctx, candidates, from, int64(limit), func(found []string) { missed = append(missed, found...) })
	return missed[:min(len(missed), limit)], err
}

// eachMissed visits the missed candidates in order, until it has found at least enough.
func (l *Log) eachMissed(ctx context.Context, candidates idSource, from string, enough int64, visit func([]string)) error {
	for size := int(min(enough, sqldb.ChunkRows)); enough > 0; size = min(2*size, sqldb.ChunkRows) {
		chunk, err := candidates(from, size)
		if err != nil {
			return err
		}
		found, err := l.keepMissed(ctx, chunk)
		if visit(found); err != nil || len(chunk) < size {
			return err
		}
		from, enough = chunk[size-1], enough-int64(len(found))
	}
	return nil
}

// countMissed first tries the newest few candidates of each range. They are cheaper to list than the newest of all, and as they are
// recent, their siblings are in few partitions.
func (l *Log) countMissed(ctx context.Context, filter deliverylog.Filter, plan searchPlan, atMost int64) (count int64, _ error) {
	var args sqldb.Arguments
	query := fmt.Sprintf(`SELECT value AS missed_candidate FROM (%s LIMIT %d) AS merged`,
		l.mergeQuery(filter, &args, "", storage.AfterAllIDs, plan, newestFirst, sampledPerRange), 2*sqldb.ChunkRows)
	sample, err := sqldb.QueryAll(ctx, l.db.Reader, sqldb.ScanValue[string], query, args...)
	if err != nil {
		return 0, err
	}
	add := func(found []string) { count += int64(len(found)) }
	if isAll := len(sample) < sampledPerRange; isAll || int64(len(sample)) >= atMost {
		for len(sample) > 0 && count < atMost {
			size := min(int64(len(sample)), max(atMost-count, sqldb.MaxInList))
			found, err := l.keepMissed(ctx, sample[:size])
			if err != nil {
				return 0, err
			}
			add(found)
			sample = sample[size:]
		}
		if isAll || count >= atMost {
			return min(count, atMost), nil
		}
		count = 0
	}
	newest := func(before string, limit int) ([]string, error) {
		return l.indexedIDs(ctx, filter, "", before, newestFirst, limit)
	}
	err = l.eachMissed(ctx, newest, storage.AfterAllIDs, atMost, add)
	return min(count, atMost), err
}

const sampledPerRange = 250

// candidateStatuses narrows a filter's statuses to those that a missed delivery can have.
func candidateStatuses(statuses []delivery.Status) []delivery.Status {
	return slices.DeleteFunc(slices.Clone(statuses), func(s delivery.Status) bool { return s != delivery.Failed && s != delivery.Skipped })
}

func (l *Log) Latest(ctx context.Context, d *deliverylog.Delivery) (*deliverylog.Delivery, error) {
	query := selectDeliveries + fmt.Sprintf(`AND d.event_ref = $1 AND d.endpoint_id || '' = $2
		ORDER BY d.status = %d DESC, d.replayed_by = '' DESC, d.id DESC LIMIT 1`, delivery.Pending)
	return sqldb.QueryOne(ctx, l.db.Reader, scanDelivery, query, d.EventRef, d.State.GetEndpointId())
}

// quickCandidates is how many candidates can be checked within a page's time. Each costs a lookup in every day's partition.
const quickCandidates = 500

func (l *Log) CountsQuickly(ctx context.Context, tenant, endpointID string) (bool, error) {
	candidates := deliverylog.Filter{Tenant: tenant, EndpointID: endpointID, Statuses: candidateStatuses(allStatuses), NotReplayed: true}
	count, err := l.Count(ctx, candidates, quickCandidates+1)
	return count <= quickCandidates, err
}
