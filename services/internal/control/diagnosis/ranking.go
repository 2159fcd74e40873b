package diagnosis

import (
	"cmp"
	"slices"
	"time"
)

// Rank sorts problems from the worst. What needs attention comes first, and of that our own faults, which no one else can fix.
func Rank(problems []Problem) {
	slices.SortFunc(problems, func(a, b Problem) int {
		if order := cmp.Compare(a.class(), b.class()); order != 0 {
			return order
		}
		age := a.Since.Compare(b.Since)
		if a.Kind == Disabled || !a.NeedsAttention {
			// The latest to stop is the one that someone may not know of yet.
			age = -age
		}
		return cmp.Or(cmp.Compare(b.Waiting, a.Waiting), age, cmp.Compare(a.EndpointID, b.EndpointID))
	})
}

func (p Problem) class() int {
	switch kind := slices.Index(Kinds, p.Kind); {
	case !p.NeedsAttention:
		return 2 * len(Kinds)
	case p.Fault == Ours:
		return kind
	default:
		return len(Kinds) + kind
	}
}

// TenantProblems sums up the problems of one tenant's endpoints.
type TenantProblems struct {
	Worst                    Problem
	Endpoints, NeedAttention int
	Waiting                  int64
}

// ByTenant groups ranked problems. Tenants come in the order of their worst one's kind, and then of how many need attention.
func ByTenant(ranked []Problem) (tenants []TenantProblems) {
	places := map[string]int{}
	for _, p := range ranked {
		if _, seen := places[p.Tenant]; !seen {
			places[p.Tenant], tenants = len(tenants), append(tenants, TenantProblems{Worst: p})
		}
		t := &tenants[places[p.Tenant]]
		t.Endpoints, t.Waiting = t.Endpoints+1, t.Waiting+p.Waiting
		if p.NeedsAttention {
			t.NeedAttention++
		}
	}
	slices.SortStableFunc(tenants, func(a, b TenantProblems) int {
		return cmp.Or(cmp.Compare(a.Worst.class(), b.Worst.class()), cmp.Compare(b.NeedAttention, a.NeedAttention))
	})
	return tenants
}

// Filter selects problems. A zero field matches all.
type Filter struct {
	Tenant         string
	Kind           Kind
	Fault          Fault
	NeedsAttention bool
}

// Select returns the matches, in their order, in a new slice.
func (f Filter) Select(problems []Problem) (matches []Problem) {
	for _, p := range problems {
		if cmp.Or(f.Tenant, p.Tenant) == p.Tenant && cmp.Or(f.Kind, p.Kind) == p.Kind && cmp.Or(f.Fault, p.Fault) == p.Fault &&
			(p.NeedsAttention || !f.NeedsAttention) {
			matches = append(matches, p)
		}
	}
	return matches
}

// largestBurst returns the most problems that began within one window, oldest first.
func largestBurst(problems []Problem, window time.Duration) (burst []Problem) {
	problems = slices.SortedFunc(slices.Values(problems), func(a, b Problem) int { return a.Since.Compare(b.Since) })
	for first, last := 0, 0; last < len(problems); last++ {
		for problems[last].Since.Sub(problems[first].Since) > window {
			first++
		}
		if last-first >= len(burst) {
			burst = problems[first : last+1]
		}
	}
	return burst
}
