package diagnosis

import (
	"slices"
	"strings"
	"time"
)

// More than manyDisabled endpoints within disabledTogether suggest one cause, as in the alert HookferryManyEndpointsDisabled.
const manyDisabled, disabledTogether = 10, 15 * time.Minute

// groups are the findings that sum up problems. The senders report our own holds themselves.
var groups = []struct {
	kind              Kind
	fault             Fault
	one, many, remedy string
}{
	{Disabled, Partner, "endpoint was disabled in the last day", "endpoints were disabled in the last day", "Once a partner has fixed an endpoint, enable it and replay what it missed."},
	{Failing, Partner, "endpoint is failing", "endpoints are failing", "Read the latest errors, and tell the partners."},
	{Held, Partner, "endpoint is held back after failing", "endpoints are held back after failing", "Their deliveries wait, and use no attempt. If it lasts, tell the partners."},
	{ExpressionError, Partner, "endpoint has a filter or a transform that fails", "endpoints have a filter or a transform that fails", "The partners must correct them."},
	{ExpressionError, Ours, "endpoint gets no events, because a conversion fails", "endpoints get no events, because a conversion fails", explanations[ConversionError].remedy},
	{BackedUp, Partner, "endpoint is backed up", "endpoints are backed up", "The list says what limits each one. More senders would not help."},
	{Paused, Unclear, "paused endpoint has had deliveries waiting for over an hour", "paused endpoints have had deliveries waiting for over an hour", "Resume them before their deliveries have waited for --max-parked-age."},
}

func endpointFindings(endpoints Endpoints) (findings []Finding) {
	urgent := Filter{NeedsAttention: true}.Select(endpoints.Problems)
	burst := disabledAtOnce(urgent)
	if burst != nil {
		findings, urgent = append(findings, manyDisabledFinding(burst)), slices.DeleteFunc(urgent, partOf(burst))
	}
	for _, g := range groups {
		problems := Filter{Kind: g.kind, Fault: g.fault}.Select(urgent)
		if len(problems) == 0 {
			continue
		}
		f := Finding{
			Code: EndpointProblems, Subject: string(g.kind), Severity: Warning, Fault: g.fault, Problems: problems,
			Title: count(len(problems), g.one, g.many), Detail: whose(problems), Remedy: g.remedy, Command: "hookferry endpoints --problem " + string(g.kind),
		}
		if len(problems) == 1 {
			f.Detail, f.Remedy = f.Detail+" "+problems[0].Cause(), problems[0].Remedy()
		}
		if g.kind == Disabled && burst != nil {
			f.Title = strings.Replace(f.Title, " ", " other ", 1)
		}
		findings = append(findings, f)
	}
	if own := (Filter{NeedsAttention: true}).Select(endpoints.Notices); len(own) > 0 {
		findings = append(findings, Finding{
			Code: NoticesFail, Severity: Warning, Fault: Ours, Title: count(len(own), "of our endpoints for notices has", "of our endpoints for notices have") + " a problem",
			Detail: "We may not hear of partners' endpoints that fail.", Remedy: "Check the server that receives the notices.", Command: "hookferry endpoints --notices",
		})
	}
	return findings
}

// disabledAtOnce returns the largest burst of disabled endpoints, oldest first, or nil if there are too few to suggest one cause.
func disabledAtOnce(problems []Problem) []Problem {
	if burst := largestBurst(Filter{Kind: Disabled, NeedsAttention: true}.Select(problems), disabledTogether); len(burst) > manyDisabled {
		return burst
	}
	return nil
}

func partOf(burst []Problem) func(Problem) bool {
	return func(p Problem) bool {
		return p.Kind == Disabled && p.NeedsAttention && !p.Since.Before(burst[0].Since) && !p.Since.After(burst[len(burst)-1].Since)
	}
}

// DoubtBurst stops blaming the partners for the endpoints of several tenants that were disabled at once.
func DoubtBurst(problems []Problem) {
	burst := disabledAtOnce(problems)
	if len(ByTenant(burst)) < 2 {
		return
	}
	isPart := partOf(burst)
	for i := range problems {
		if isPart(problems[i]) {
			problems[i].Fault = Unclear
		}
	}
}

func manyDisabledFinding(burst []Problem) Finding {
	since := burst[0].Since.UTC().Truncate(time.Second)
	f := Finding{
		Code: ManyDisabled, Severity: Critical, Fault: Unclear, Since: since, Problems: slices.Clone(burst),
		Title:   count(len(burst), "endpoint", "endpoints") + " were disabled within 15 minutes",
		Detail:  whose(burst) + " Unrelated partners rarely fail together, so the cause may be ours.",
		Remedy:  "Compare their errors, and fix the cause. One repair then enables them and replays what they missed.",
		Command: "hookferry repair enable --since " + since.Format(time.RFC3339),
	}
	Rank(f.Problems)
	if tenant := f.Tenant(); tenant != "" {
		f.Severity, f.Fault, f.Detail, f.Command = Warning, Partner, whose(burst), f.Command+" --tenant "+tenant
		f.Remedy = "Tell the partner. After their fix, one repair enables them and replays what they missed."
	}
	return f
}

// Tenant is the one that all of the finding's Problems belong to, or empty.
func (f Finding) Tenant() string {
	if len(f.Problems) == 0 || slices.ContainsFunc(f.Problems, func(p Problem) bool { return p.Tenant != f.Problems[0].Tenant }) {
		return ""
	}
	return f.Problems[0].Tenant
}

func whose(problems []Problem) string {
	switch tenants := ByTenant(problems); {
	case len(problems) == 1:
		return "It belongs to " + problems[0].Tenant + "."
	case len(tenants) == 1:
		return "They belong to " + problems[0].Tenant + "."
	default:
		return "They belong to " + count(len(tenants), "tenant", "tenants") + "."
	}
}
