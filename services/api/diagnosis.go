package api

import (
	"context"
	"net/http"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/control/diagnosis"
)

// Diagnosis says whether anything is wrong, and whose fault it is.
type Diagnosis struct {
	Severity string    `json:"severity" enum:"ok,warning,critical"`
	Verdict  string    `json:"verdict" doc:"One sentence."`
	Findings []Finding `json:"findings" nullable:"false" doc:"Worst first."`
}

// Finding is one thing that is wrong.
type Finding struct {
	Code     string     `json:"code" enum:"backend_down,no_members,records_lost,lag,network_outage,internal_error,short_of_slots,source_waiting,overflow,dead_letters,many_disabled,endpoint_problems,notices_fail"`
	Subject  *string    `json:"subject" doc:"The backend, service, source, cause of an outage, or kind of problem."`
	Severity string     `json:"severity" enum:"warning,critical"`
	Fault    string     `json:"fault" enum:"ours,partner,producer,unclear"`
	Title    string     `json:"title"`
	Detail   string     `json:"detail"`
	Remedy   string     `json:"remedy"`
	Command  *string    `json:"command" doc:"A command that helps with the remedy."`
	Since    *time.Time `json:"since" doc:"Null if it is not known."`
}

// EndpointProblem is the worst thing about one endpoint.
type EndpointProblem struct {
	Tenant              string    `json:"tenant"`
	EndpointID          string    `json:"endpoint_id"`
	Description         string    `json:"description"`
	Destination         string    `json:"destination" doc:"Its URL, queue or topic, or where it is pulled from."`
	Kind                string    `json:"kind" enum:"disabled,failing,held,expression_error,backed_up,paused"`
	Reason              string    `json:"reason" doc:"A disabled_reason, the reason of a backlog, or attempts_fail, filter_error, transform_error or conversion_error."`
	Fault               string    `json:"fault" enum:"ours,partner,unclear,nobody"`
	NeedsAttention      bool      `json:"needs_attention" doc:"False for what someone chose, and for an endpoint that stopped over a day ago."`
	Since               time.Time `json:"since" doc:"When it began. For an expression_error, the latest error."`
	ConsecutiveFailures int       `json:"consecutive_failures"`
	Waiting             int64     `json:"waiting" doc:"The deliveries in its backlog."`
	Cause               string    `json:"cause"`
	Remedy              string    `json:"remedy"`
}

// EndpointProblemList is one page, worst first.
type EndpointProblemList struct {
	Items      []EndpointProblem `json:"items" nullable:"false"`
	NextCursor *string           `json:"next_cursor" doc:"Null on the last page. An endpoint whose rank changes between two pages may be on both, or on neither."`
	Total      int               `json:"total" doc:"The matches on all pages."`
	Incomplete bool              `json:"incomplete" doc:"True if Redis or the delivery log did not respond, or too many endpoints have problems to examine them all."`
}

type endpointProblemsInput struct {
	Paging
	Tenant         string `query:"tenant"`
	Kind           string `query:"kind" enum:"disabled,failing,held,expression_error,backed_up,paused"`
	Fault          string `query:"fault" enum:"ours,partner,unclear,nobody"`
	NeedsAttention bool   `query:"needs_attention" doc:"If true, only those that do."`
}

func (s *server) routeDiagnosis() {
	const tag = "Across tenants"
	route(s, operation(tag, "getDiagnosis", "GET /v1/diagnosis", http.StatusOK, "Find out whether anything is wrong, and whose fault it is"),
		func(ctx context.Context, _ *struct{}) (Diagnosis, error) {
			report, err := s.Control.Overview.Diagnose(ctx)
			return Diagnosis{string(report.Severity), report.Verdict, convertAll(report.Findings, findingOf)}, err
		})
	route(s, operation(tag, "listEndpointProblems", "GET /v1/endpoint-problems", http.StatusOK, "List the endpoints that have a problem, worst first"),
		func(ctx context.Context, in *endpointProblemsInput) (EndpointProblemList, error) {
			filter := diagnosis.Filter{Tenant: in.Tenant, Kind: diagnosis.Kind(in.Kind), Fault: diagnosis.Fault(in.Fault), NeedsAttention: in.NeedsAttention}
			page, err := s.Control.Overview.Problems(ctx, filter, in.page())
			return EndpointProblemList{convertAll(page.Items, endpointProblemOf), orNull(page.Next), page.Total, page.Incomplete}, err
		})
}

func findingOf(f diagnosis.Finding) Finding {
	return Finding{
		Code: string(f.Code), Subject: orNull(f.Subject), Severity: string(f.Severity), Fault: string(f.Fault),
		Title: f.Title, Detail: f.Detail, Remedy: f.Remedy, Command: orNull(f.Command), Since: orNull(f.Since),
	}
}

func endpointProblemOf(p control.EndpointProblem) EndpointProblem {
	return EndpointProblem{
		Tenant: p.Tenant, EndpointID: p.EndpointID, Description: p.Description, Destination: p.Destination,
		Kind: string(p.Kind), Reason: string(p.Reason), Fault: string(p.Fault), NeedsAttention: p.NeedsAttention, Since: p.Since,
		ConsecutiveFailures: p.Failures, Waiting: p.Waiting, Cause: p.Cause(), Remedy: p.Remedy(),
	}
}
