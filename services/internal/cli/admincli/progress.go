package admincli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/client"
	"github.com/hookferry/hookferry/services/internal/platform/terminal"
)

// lineInterval is how often progress is printed when the output is not a terminal, such as a CI log.
const lineInterval = 5 * time.Second

// progress is the line that says how a job or a search is doing.
type progress struct {
	out       io.Writer
	last      string
	countedAt time.Time
}

func (p *progress) show(job client.Repair) {
	if job.Note != "" || job.Total == nil {
		p.print(job.ID + ": " + cmp.Or(job.Note, "counting"))
		return
	}
	p.count(job.ID, job.Done+job.Skipped, *job.Total, countOf(*job.Total, wording[job.Kind].noun))
}

// count draws a job's bar, followed by "done of" and the words for the total.
func (p *progress) count(id string, done, total int64, totalInWords string) {
	if !terminal.Is(p.out) && time.Since(p.countedAt) < lineInterval {
		return
	}
	const width = 20
	p.countedAt = time.Now()
	filled := int(min(width*done/max(total, 1), width))
	p.print(fmt.Sprintf("%s: [%-*s] %s of %s", id, width, strings.Repeat("=", filled), formatCount(done), totalInWords))
}

func (p *progress) print(line string) {
	switch line = printable(line); {
	case line == p.last:
	case terminal.Is(p.out):
		fmt.Fprint(p.out, "\r\x1b[K", line)
	default:
		fmt.Fprintln(p.out, line)
	}
	p.last = line
}

func (p *progress) clear() {
	if terminal.Is(p.out) && p.last != "" {
		p.print("")
	}
}
