package storage

import "context"

// Workload is a kind of work with its own connection pool, so that it never waits for a connection behind another kind.
type Workload int

// The workloads. A context that names none counts as Deliveries.
const (
	// Deliveries is fan-out, the sender, and the projector's writes.
	Deliveries Workload = iota
	// Reads is the GET requests of the API, the portal and the console.
	Reads
	// Changes is their other requests.
	Changes
	// Jobs is recoveries, repairs, incidents and housekeeping. Their queries have no time limit.
	Jobs
	// Status is the queries behind /v1/status and the metrics.
	Status
	// Searches is the delivery log searches and counts made for Jobs and Changes, which can take minutes, and people's searches of payloads.
	Searches
	// Authentication is the lookup of keys, portal links and console sessions, which publishing depends on.
	Authentication
	// Leases is the heartbeat of jobs, which must not queue behind their own queries.
	Leases
	// Pulls is what the consumers of pull endpoints receive and acknowledge. Package control limits each tenant's share, because it includes transactions.
	Pulls
	// WorkloadCount is how many workloads there are.
	WorkloadCount
)

// PoolLimits bounds a workload in one process, for each database. docs/operate/connecting.md lists these.
type PoolLimits struct {
	Connections int
	// PerTenant is how many queries one tenant may have under way, or 0 for no limit.
	PerTenant int
}

var workloadLimits = [WorkloadCount]PoolLimits{
	Deliveries:     {Connections: 5},
	Reads:          {Connections: 4, PerTenant: 2},
	Changes:        {Connections: 3},
	Jobs:           {Connections: 3, PerTenant: 2},
	Status:         {Connections: 1},
	Searches:       {Connections: 4, PerTenant: 2},
	Authentication: {Connections: 2},
	Leases:         {Connections: 1},
	Pulls:          {Connections: 4},
}

// Limits returns the bounds of the workload's pool.
func (w Workload) Limits() PoolLimits { return workloadLimits[w] }

// Caller says on whose behalf a query runs.
type Caller struct {
	Workload Workload
	Tenant   string
}

type callerKey struct{}

// WithWorkload makes the queries of ctx use the workload's connections. The tenant is empty for work across tenants.
func WithWorkload(ctx context.Context, workload Workload, tenant string) context.Context {
	return context.WithValue(ctx, callerKey{}, Caller{workload, tenant})
}

// ForSearch moves a search without a time limit to the Searches workload, so that it cannot delay other jobs and changes.
func ForSearch(ctx context.Context) context.Context {
	if caller := CallerOf(ctx); caller.Workload == Jobs || caller.Workload == Changes {
		return WithWorkload(ctx, Searches, caller.Tenant)
	}
	return ctx
}

// CallerOf returns what WithWorkload stored.
func CallerOf(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}
