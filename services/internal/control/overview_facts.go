package control

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/control/diagnosis"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/storage/backlog"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// maxSuspects bounds each list of endpoints that may have a problem. It is also the highest --max-endpoints.
const maxSuspects = 10_000

// suspects are the endpoints to examine, and what is known of them by id.
type suspects struct {
	endpoints  []*endpoint.Endpoint
	failedAt   map[string]time.Time
	backlogs   map[string]backlog.Summary
	unsent     map[string]diagnosis.Unsent
	incomplete bool
}

// examineAll never reads a healthy endpoint: each kind of problem has a short list of its own.
func (o *Overview) examineAll(ctx context.Context) (none diagnosis.Endpoints, _ error) {
	es := o.endpoints
	// The slowest list is read meanwhile.
	o.unsent.refreshIfDue()
	stopped, err := es.store.Stopped(ctx, maxSuspects)
	if err != nil {
		return none, err
	}
	_, largest, err := es.backlog.Largest(ctx, maxSuspects)
	if err != nil {
		return none, err
	}
	failedAt, redisErr := es.redis.Failing(ctx, maxSuspects)
	brief, cancel := context.WithTimeout(ctx, unsentTimeout)
	defer cancel()
	unsent, logErr := o.unsent.get(brief)
	s := suspects{
		endpoints: stopped, failedAt: failedAt, unsent: unsent, backlogs: map[string]backlog.Summary{},
		incomplete: redisErr != nil || logErr != nil || max(len(stopped), len(largest), len(failedAt)) == maxSuspects || len(unsent) == maxLogLookups,
	}
	for _, summary := range largest {
		s.backlogs[summary.EndpointID] = summary
	}
	for chunk := range slices.Chunk(s.unloaded(), sqldb.MaxInList) {
		loaded, err := es.store.GetMany(ctx, chunk)
		if err != nil {
			return none, err
		}
		s.endpoints = append(s.endpoints, loaded...)
	}
	found := o.examine(ctx, s)
	diagnosis.DoubtBurst(found.Problems)
	return found, nil
}

// unloaded lists the ids that something is known of, and that endpoints lacks.
func (s suspects) unloaded() []string {
	wanted := map[string]bool{}
	for _, id := range slices.Concat(slices.Collect(maps.Keys(s.failedAt)), slices.Collect(maps.Keys(s.backlogs)), slices.Collect(maps.Keys(s.unsent))) {
		wanted[id] = true
	}
	for _, e := range s.endpoints {
		delete(wanted, e.ID)
	}
	return slices.Sorted(maps.Keys(wanted))
}

func (o *Overview) examine(ctx context.Context, s suspects) diagnosis.Endpoints {
	es, now := o.endpoints, time.Now()
	states := es.readHealth(ctx, idsOf(s.endpoints)...)
	// Without these two, the reason for a backlog is only less exact.
	faults, _ := es.redis.Unreachable(ctx, slices.Collect(maps.Keys(s.backlogs))...)
	responseTimes, _ := deliverylog.ResponseTimes(ctx, es.deliveryLog, s.rateLimited(), now)

	found := diagnosis.Endpoints{Incomplete: s.incomplete}
	for i, e := range s.endpoints {
		state, rules, waiting := states[i].With(e.DisabledState), notice.ProfileFor(e.Tenant, e.ProfileIn(es.profiles)), s.backlogs[e.ID]
		pace := health.Capacity{Concurrency: cmp.Or(e.MaxConcurrency, es.DefaultConcurrency), ResponseTime: responseTimes[e.ID], Ready: waiting.Ready()}
		problem, has := diagnosis.Examine(diagnosis.Facts{
			Endpoint: e, Health: state, FailedAt: s.failedAt[e.ID], InGrace: state.InGrace(rules, now),
			Backlog: waiting, Wait: state.WaitReason(e, rules, pace, faults[e.ID]), Unsent: s.unsent[e.ID],
		}, now)
		if has && e.Tenant == notice.Tenant {
			found.Notices = append(found.Notices, problem)
		} else if has {
			found.Problems = append(found.Problems, problem)
		}
	}
	diagnosis.Rank(found.Problems)
	return found
}

// rateLimited lists the endpoints for which only the response time tells which limit makes their backlog.
func (s suspects) rateLimited() (endpointIDs []string) {
	for _, e := range s.endpoints {
		if e.RateLimit > 0 && s.backlogs[e.ID].Count > 0 && len(endpointIDs) < maxLogLookups {
			endpointIDs = append(endpointIDs, e.ID)
		}
	}
	return endpointIDs
}

func idsOf(endpoints []*endpoint.Endpoint) []string {
	endpointIDs := make([]string, len(endpoints))
	for i, e := range endpoints {
		endpointIDs[i] = e.ID
	}
	return endpointIDs
}
