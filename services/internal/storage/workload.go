package storage

import "context"

// Workload is a kind of work that has database connections of its own, so that no other kind can make it wait for one.
type Workload int

// The workloads. A context that names none counts as Deliveries.
const (
	// Deliveries is fan-out, the sender, and the projector's writes.
	Deliveries Workload = iota
	// Reads is the API's and the portal's GET requests.
	Reads
	// Changes is their other requests.
	Changes
	// Jobs is recoveries, repairs, incidents and housekeeping. Their queries have no time limit.
	Jobs
	// Status is the queries behind /v1/status and the metrics.
	Status
	// Searches is the searches and counts of the log that Jobs and Changes make. One tenant's can take minutes.
	Searches
	// Authentication is the lookup of keys and portal links, which publishing depends on.
	Authentication
	// Leases is the heartbeat of jobs, which must not queue behind their own queries.
	Leases
	// WorkloadCount is how many workloads there are.
	WorkloadCount
)

// Caller says on whose behalf a query runs.
type Caller struct {
	Workload Workload
	Tenant   string
}

type callerInContext struct{}

// WithWorkload makes the queries of ctx use the workload's connections. The tenant is empty for work across tenants.
func WithWorkload(ctx context.Context, workload Workload, tenant string) context.Context {
	return context.WithValue(ctx, callerInContext{}, Caller{workload, tenant})
}

// ForSearch moves a search without a time limit to the Searches workload, so that it cannot delay other jobs and changes.
func ForSearch(ctx context.Context) context.Context {
	if who := CallerOf(ctx); who.Workload == Jobs || who.Workload == Changes {
		return WithWorkload(ctx, Searches, who.Tenant)
	}
	return ctx
}

// CallerOf returns what WithWorkload stored.
func CallerOf(ctx context.Context) Caller {
	c, _ := ctx.Value(callerInContext{}).(Caller)
	return c
}
