//go:build chaos && linux

package chaos

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"text/tabwriter"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// report prints the summary, and fails the test for each violation.
func (a *audit) report(t *testing.T) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	faults, duplicates := 0, 0
	fmt.Fprintln(table, "Round\tAt\tParked\tLasted\tRecovery\tDuplicates\tAllowed\tRefused")
	for i, e := range a.history {
		allowed := strconv.Itoa(a.allowed[i])
		if e.allows == anyDuplicates {
			allowed = "any"
		}
		fmt.Fprintf(table, "%s\t%.1f s\t%d\t%.1f s\t%.1f s\t%d\t%s\t%d\n",
			e.name, e.started.Seconds(), e.parked, (e.ended - e.started).Seconds(), (e.recovered - e.ended).Seconds(), a.duplicates[i], allowed, a.failed[i])
		faults, duplicates = faults+e.faults, duplicates+a.duplicates[i]
	}
	fmt.Fprintln(table, "\nEndpoint\tEvents\tFailed\tDuplicates\tOut of order")
	for m, totals := range a.keyed {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\n", modes[m].name, totals.acknowledged, totals.failed, totals.duplicates, totals.outOfOrder)
		assert.Positive(t, totals.acknowledged, modes[m].name)
	}
	fmt.Fprintln(table)
	for _, b := range violations {
		fmt.Fprintf(table, "%s\t%d\n", b, a.counts[b])
	}
	require.NoError(t, table.Flush())
	fmt.Printf("\n%s, seed %d: %d events acknowledged, %d faults, %d requests, %d duplicates\n\n%s\n",
		t.Name(), *seed, a.acknowledged, faults, a.requests, duplicates, &text)

	assert.Positive(t, a.acknowledged)
	for _, b := range violations {
		assert.Zero(t, a.counts[b], "%s, such as:\n%s", b, strings.Join(a.examples[b], "\n"))
	}
}
