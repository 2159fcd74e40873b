package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hookferry/hookferry/services/internal/control/status"
)

// Severity says how bad a finding is.
type Severity string

// The severities, as the API shows them.
const (
	// Critical means that a part of the pipeline has stopped or loses records, or that many partners are cut off.
	Critical Severity = "critical"
	Warning  Severity = "warning"
	// OK is only for a diagnosis without findings.
	OK Severity = "ok"
)

// Code says what a finding is about.
type Code string

// The codes, as the API shows them.
const (
	BackendDown      Code = "backend_down"
	NoMembers        Code = "no_members"
	RecordsLost      Code = "records_lost"
	Lag              Code = "lag"
	NetworkOutage    Code = "network_outage"
	InternalError    Code = "internal_error"
	ShortOfSlots     Code = "short_of_slots"
	SourceWaiting    Code = "source_waiting"
	Overflow         Code = "overflow"
	DeadLetters      Code = "dead_letters"
	ManyDisabled     Code = "many_disabled"
	EndpointProblems Code = "endpoint_problems"
	NoticesFail      Code = "notices_fail"
)

// Finding is one thing that is wrong.
type Finding struct {
	Code Code
	// Subject tells apart the findings of one code. It is a backend, a service, a source or a Kind.
	Subject  string
	Severity Severity
	Fault    Fault
	// Title is a sentence without its full stop. Detail has the effect or the cause, and Remedy what to do.
	Title, Detail, Remedy string
	// Command helps with the remedy. It may be empty.
	Command string
	// Since is zero if it is not known.
	Since time.Time
	// Problems are the endpoints that it is about, worst first.
	Problems []Problem
}

// Diagnosis answers whether anything is wrong, and whose fault it is.
type Diagnosis struct {
	Severity Severity
	// Verdict is one sentence about the first finding.
	Verdict  string
	Findings []Finding
}

// Endpoints is what is known of all endpoints.
type Endpoints struct {
	// Problems are the partners' endpoints, ranked. Notices are the operator's own.
	Problems, Notices []Problem
	// Incomplete is set if some could not be examined.
	Incomplete bool
}

// Diagnose lists the findings from the worst.
func Diagnose(s status.Status, endpoints Endpoints) Diagnosis {
	findings := slices.Concat(backendFindings(s), serviceFindings(s), senderFindings(s.Held), inputFindings(s), endpointFindings(endpoints))
	faults := []Fault{Ours, Unclear, Producer, Partner}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		severities := []Severity{Critical, Warning}
		return cmp.Or(cmp.Compare(slices.Index(severities, a.Severity), slices.Index(severities, b.Severity)),
			cmp.Compare(slices.Index(faults, a.Fault), slices.Index(faults, b.Fault)))
	})
	switch {
	case len(findings) > 0:
		return Diagnosis{findings[0].Severity, verdict(findings[0]), findings}
	case endpoints.Incomplete:
		return Diagnosis{Severity: Warning, Verdict: "The pipeline is working, but not all endpoints could be checked."}
	case len(endpoints.Problems) > 0:
		return Diagnosis{Severity: OK, Verdict: "Nothing needs attention."}
	}
	return Diagnosis{Severity: OK, Verdict: "Nothing is wrong."}
}

func verdict(first Finding) string {
	return first.Title + map[Fault]string{
		Ours:     ", and that is ours to fix.",
		Unclear:  ", and someone should find out why.",
		Producer: ": Hookferry is working, and the cause is most likely on the producers' side.",
		Partner:  ": Hookferry is working, and the cause is on the partners' side.",
	}[first.Fault]
}

// count writes a number and the words that agree with it.
func count[N int | int64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return humanize.Comma(int64(n)) + " " + many
}

// age rounds down, so it is never more than the truth. It is for a minute or more.
func age(seconds float64) string {
	switch d := time.Duration(seconds) * time.Second; {
	case d < 2*time.Hour:
		return count(int(d.Minutes()), "minute", "minutes")
	case d < 48*time.Hour:
		return fmt.Sprintf("%d hours", int(d.Hours()))
	default:
		return fmt.Sprintf("%d days", int(d.Hours())/24)
	}
}
