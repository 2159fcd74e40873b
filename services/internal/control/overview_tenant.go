package control

import (
	"context"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/control/diagnosis"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage"
)

// examineTenant reads all of one tenant's endpoints as they are now.
func (o *Overview) examineTenant(ctx context.Context, tenant string) (none diagnosis.Endpoints, _ error) {
	es := o.endpoints
	all, err := es.store.List(ctx, tenant, storage.Page{Limit: maxSuspects})
	if err != nil {
		return none, err
	}
	s := suspects{endpoints: all.Items}
	if s.backlogs, err = es.backlog.Summaries(ctx, idsOf(all.Items)); err != nil {
		return none, err
	}
	withExpressions := slices.DeleteFunc(slices.Clone(all.Items), func(e *endpoint.Endpoint) bool {
		return e.Filter == "" && e.Transform == "" && es.payloadVersionOf(e) == es.payloadVersions.Newest()
	})
	var redisErr, logErr error
	s.failedAt, redisErr = es.redis.FailedAt(ctx, idsOf(all.Items))
	brief, cancel := context.WithTimeout(ctx, unsentTimeout)
	defer cancel()
	s.unsent, logErr = o.readUnsent(brief, idsOf(withExpressions))
	s.incomplete = redisErr != nil || logErr != nil
	found := o.examine(ctx, s)
	return found, o.doubtAsAcrossTenants(ctx, tenant, found.Problems)
}

// doubtAsAcrossTenants applies diagnosis.DoubtBurst, which needs the other tenants' problems too.
func (o *Overview) doubtAsAcrossTenants(ctx context.Context, tenant string, problems []diagnosis.Problem) error {
	justDisabled := diagnosis.Filter{Kind: diagnosis.Disabled, NeedsAttention: true}
	if len(justDisabled.Select(problems)) == 0 {
		return nil
	}
	all, err := o.problems.get(ctx)
	doubted := map[string]time.Time{}
	for _, p := range (diagnosis.Filter{Tenant: tenant, Kind: diagnosis.Disabled, Fault: diagnosis.Unclear}).Select(all.Problems) {
		doubted[p.EndpointID] = p.Since
	}
	for i, p := range problems {
		if since, is := doubted[p.EndpointID]; is && since.Equal(p.Since) {
			problems[i].Fault = diagnosis.Unclear
		}
	}
	return err
}
