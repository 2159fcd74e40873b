package doctor

import (
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// Level is how bad a finding is.
type Level string

// A fault stops Hookferry or loses records. A warning is a risk, but Hookferry runs.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Fault   Level = "fault"
)

// Finding is the result of one check.
type Finding struct {
	Level   Level  `json:"level"`
	Subject string `json:"subject"`
	Message string `json:"message"`
	// Fix is what to do about a warning or a fault. Programs know it by its released JSON name.
	Fix string `json:"mend,omitempty"`
}

// Report is all the findings.
type Report []Finding

// Count counts the findings of a level.
func (r Report) Count(level Level) (count int) {
	for _, finding := range r {
		if finding.Level == level {
			count++
		}
	}
	return count
}

// Summary is such as "1 fault, 2 warnings".
func (r Report) Summary() string {
	return english.Plural(r.Count(Fault), "fault", "") + ", " + english.Plural(r.Count(Warning), "warning", "")
}

// Print writes the findings for a person.
func (r Report) Print(out io.Writer) {
	for _, finding := range r {
		level := string(finding.Level)
		if finding.Level == Fault {
			level = strings.ToUpper(level)
		}
		fmt.Fprintf(out, "%-8s %-10s %s\n", level, finding.Subject, finding.Message)
		if finding.Fix != "" {
			fmt.Fprintf(out, "%19s fix: %s\n", "", finding.Fix)
		}
	}
}

// collector gathers findings. Each is filed under the current subject.
type collector struct {
	subject  string
	findings Report
}

func (out *collector) ok(format string, args ...any) { out.add(OK, fmt.Sprintf(format, args...), "") }

func (out *collector) add(level Level, message, fix string) {
	// Some libraries' errors have many lines.
	out.findings = append(out.findings, Finding{level, out.subject, strings.Join(strings.Fields(message), " "), fix})
}

// levelIfAutoFixed returns Warning for a problem that serve will fix when it starts, and Fault otherwise.
func levelIfAutoFixed(autoFixed bool) Level {
	if autoFixed {
		return Warning
	}
	return Fault
}

func list(names []string) string { return strings.Join(names, ", ") }

// maxListedTopics keeps a finding about many topics to one line.
const maxListedTopics = 20

func shortList(names []string) string {
	if len(names) <= maxListedTopics {
		return list(names)
	}
	return fmt.Sprintf("%s and %d more", list(names[:maxListedTopics]), len(names)-maxListedTopics)
}
