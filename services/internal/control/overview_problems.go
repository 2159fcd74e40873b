package control

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/hookferry/hookferry/services/internal/control/diagnosis"
	"github.com/hookferry/hookferry/services/internal/domain/health"
	"github.com/hookferry/hookferry/services/internal/storage"
)

// EndpointProblem is a problem with what tells a person which endpoint has it.
type EndpointProblem struct {
	diagnosis.Problem
	// Destination is as in Endpoint, for the principal who asked.
	Description, Destination string
}

// Ranking is one page of a list that is ordered from the worst. Its cursor is a place in the list, so an item whose rank changes between
// two pages may be on both or on neither.
type Ranking[T any] struct {
	storage.List[T]
	// Total counts the matches on all pages.
	Total int
	// Incomplete is set if Redis or the delivery log did not respond, or if too many endpoints have problems to examine them all.
	Incomplete bool
}

// Problems lists the endpoints that have a problem. For one tenant, it reads them as they are now. Across tenants, it may be a few seconds old.
func (o *Overview) Problems(ctx context.Context, filter diagnosis.Filter, page storage.Page) (list Ranking[EndpointProblem], _ error) {
	found, err := o.find(ctx, filter)
	if err != nil {
		return list, err
	}
	ranked, err := pageOfRanking(found.Problems, page)
	if err != nil {
		return list, err
	}
	list.Next, list.Total, list.Incomplete = ranked.Next, len(found.Problems), found.Incomplete
	list.Items, err = o.Describe(ctx, ranked.Items)
	return list, err
}

// ProblemsByTenant lists the tenants of the endpoints that Problems lists.
func (o *Overview) ProblemsByTenant(ctx context.Context, filter diagnosis.Filter, page storage.Page) (list Ranking[diagnosis.TenantProblems], _ error) {
	found, err := o.find(ctx, filter)
	if err != nil {
		return list, err
	}
	tenants := diagnosis.ByTenant(found.Problems)
	list.Total, list.Incomplete = len(tenants), found.Incomplete
	list.List, err = pageOfRanking(tenants, page)
	return list, err
}

func (o *Overview) find(ctx context.Context, filter diagnosis.Filter) (found diagnosis.Endpoints, err error) {
	if err := cmp.Or(
		checkOptionalTenant(filter.Tenant),
		invalidIf(filter.Kind != "" && !slices.Contains(diagnosis.Kinds, filter.Kind), "kind", "must be one of %v", diagnosis.Kinds),
		invalidIf(filter.Fault != "" && !slices.Contains(diagnosis.ProblemFaults, filter.Fault), "fault", "must be one of %v", diagnosis.ProblemFaults),
	); err != nil {
		return found, err
	}
	if filter.Tenant == "" {
		found, err = o.problems.get(ctx)
	} else {
		found, err = o.examineTenant(ctx, filter.Tenant)
	}
	found.Problems = filter.Select(found.Problems)
	return found, err
}

// Describe adds the endpoints' names to at most a page of problems. It leaves out the endpoints that have just been deleted.
func (o *Overview) Describe(ctx context.Context, problems []diagnosis.Problem) (described []EndpointProblem, _ error) {
	endpointIDs := make([]string, len(problems))
	for i, p := range problems {
		endpointIDs[i] = p.EndpointID
	}
	stored, err := o.endpoints.store.GetMany(ctx, endpointIDs)
	views := map[string]*Endpoint{}
	for _, e := range stored {
		views[e.ID] = o.endpoints.newView(ctx, e, health.State{})
	}
	for _, p := range problems {
		if view := views[p.EndpointID]; view != nil {
			described = append(described, EndpointProblem{p, view.Description, view.Destination})
		}
	}
	return described, err
}

func pageOfRanking[T any](all []T, page storage.Page) (list storage.List[T], _ error) {
	skipped, err := strconv.Atoi(cmp.Or(page.Before, "0"))
	if err != nil || skipped < 0 {
		return list, invalidf("cursor", "is not a next_cursor of this list")
	}
	if list.Items = all[min(skipped, len(all)):]; len(list.Items) > page.Limit {
		list.Items, list.Next = list.Items[:page.Limit], strconv.Itoa(skipped+page.Limit)
	}
	return list, nil
}
