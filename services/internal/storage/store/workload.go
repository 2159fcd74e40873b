package store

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
	// Status is the one reading that /v1/status and the metrics share.
	Status
	// searches is the searches and counts of the log that Jobs and Changes make. One tenant's can take minutes.
	searches
	// authentication is the lookup of keys and portal links, which publishing depends on.
	authentication
	// leases is the heartbeat of jobs, which must not queue behind their own queries.
	leases
	workloadCount
)

// poolLimits bounds a workload in one process. docs/operate/connecting.md lists these.
type poolLimits struct {
	connections int
	// perTenant is how many queries one tenant may have under way, or 0 for no limit.
	perTenant int
}

var workloadLimits = [workloadCount]poolLimits{
	Deliveries:     {connections: 5},
	Reads:          {connections: 4, perTenant: 2},
	Changes:        {connections: 3},
	Jobs:           {connections: 3, perTenant: 2},
	Status:         {connections: 1},
	searches:       {connections: 4, perTenant: 2},
	authentication: {connections: 2},
	leases:         {connections: 1},
}

// caller is whose work a query is.
type caller struct {
	workload Workload
	tenant   string
}

type callerInContext struct{}

// WithWorkload has the queries of ctx use the workload's connections. The tenant is empty for work across tenants.
func WithWorkload(ctx context.Context, workload Workload, tenant string) context.Context {
	return context.WithValue(ctx, callerInContext{}, caller{workload, tenant})
}

// forSearch keeps a search that has no time limit off the connections that a notice, a pause or a cancellation needs.
func forSearch(ctx context.Context) context.Context {
	if who := callerOf(ctx); who.workload == Jobs || who.workload == Changes {
		return WithWorkload(ctx, searches, who.tenant)
	}
	return ctx
}

func callerOf(ctx context.Context) caller {
	c, _ := ctx.Value(callerInContext{}).(caller)
	return c
}
