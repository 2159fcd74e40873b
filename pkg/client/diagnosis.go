package client

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// Diagnosis says whether anything is wrong, and whose fault it is.
type Diagnosis struct {
	// Severity is ok, warning or critical.
	Severity string `json:"severity"`
	Verdict  string `json:"verdict"`
	// Findings has the worst first.
	Findings []Finding `json:"findings"`
}

// Finding is one thing that is wrong.
type Finding struct {
	Code     string `json:"code"`
	Subject  string `json:"subject"`
	Severity string `json:"severity"`
	// Fault is ours, partner, producer or unclear.
	Fault   string `json:"fault"`
	Title   string `json:"title"`
	Detail  string `json:"detail"`
	Remedy  string `json:"remedy"`
	Command string `json:"command"`
	// Since is zero if it is not known.
	Since time.Time `json:"since"`
}

// Diagnosis checks the whole installation.
func (c *Client) Diagnosis(ctx context.Context) (Diagnosis, error) {
	return call[Diagnosis](ctx, c, request{method: http.MethodGet, path: []string{"diagnosis"}})
}

// EndpointProblem is the worst thing about one endpoint.
type EndpointProblem struct {
	Tenant      string `json:"tenant"`
	EndpointID  string `json:"endpoint_id"`
	Description string `json:"description"`
	Destination string `json:"destination"`
	// Kind is disabled, failing, held, expression_error, backed_up or paused.
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
	// Fault is ours, partner, unclear or nobody.
	Fault string `json:"fault"`
	// NeedsAttention is false for what someone chose, and for an endpoint that stopped over a day ago.
	NeedsAttention      bool      `json:"needs_attention"`
	Since               time.Time `json:"since"`
	ConsecutiveFailures int       `json:"consecutive_failures"`
	Waiting             int64     `json:"waiting"`
	// Cause and Remedy are sentences for people.
	Cause  string `json:"cause"`
	Remedy string `json:"remedy"`
}

// EndpointProblemFilter narrows a list. An empty field matches all.
type EndpointProblemFilter struct {
	Tenant, Kind, Fault string
	NeedsAttention      bool
}

// EndpointProblems lists the endpoints that have a problem, worst first. It lacks some while Diagnosis finds a backend down.
func (c *Client) EndpointProblems(ctx context.Context, filter EndpointProblemFilter) iter.Seq2[EndpointProblem, error] {
	filters := map[string]string{"tenant": filter.Tenant, "kind": filter.Kind, "fault": filter.Fault}
	if filter.NeedsAttention {
		filters["needs_attention"] = "true"
	}
	return list[EndpointProblem](ctx, c, request{method: http.MethodGet, path: []string{"endpoint-problems"}}, filters)
}
