//go:build linux

package bench

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/e2e/rig"
)

// row is one line of the table. Without a target it has no verdict.
type row struct {
	what, figure, ratio, target string
	met                         bool
}

type table struct {
	rows  []row
	notes []string
}

var results table

func (t *table) add(r row) { t.rows = append(t.rows, r) }

func (t *table) note(format string, args ...any) {
	t.notes = append(t.notes, fmt.Sprintf(format, args...))
}

func (t *table) print(w io.Writer) {
	fmt.Fprintf(w, "\nHookferry as %s; %d cores, %s, scale %g.\n\n", topology(), runtime.NumCPU(), runtime.Version(), *scale)
	fmt.Fprintln(w, "| Measure | Figure | Ratio | Target | Result |\n|---|---|---|---|---|")
	for _, r := range t.rows {
		fmt.Fprintf(w, "| %s |\n", strings.Join([]string{r.what, r.figure, r.ratio, r.target, r.verdict()}, " | "))
	}
	fmt.Fprintln(w)
	if *scale < 1 {
		fmt.Fprintln(w, "- The targets are meant for scale 1: these verdicts prove nothing.")
	}
	for _, note := range t.notes {
		fmt.Fprintln(w, "-", note)
	}
}

func (r row) verdict() string {
	switch {
	case r.target == "":
		return ""
	case r.met:
		return "met"
	}
	return "**missed**"
}

func topology() string {
	if embedded {
		return "one `dev` process"
	}
	return "five processes of " + rig.Stack
}

func mebibytes(bytes int) string { return fmt.Sprintf("%d MiB", bytes>>20) }

func millis(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1e3) }

func times(ratio float64) string { return fmt.Sprintf("%.2f×", ratio) }

// percentile takes the nearest rank, so 100 is the maximum.
func percentile(samples []time.Duration, percent int) time.Duration {
	return slices.Sorted(slices.Values(samples))[max((len(samples)*percent+99)/100-1, 0)]
}
