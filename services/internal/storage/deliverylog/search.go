package deliverylog

import (
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/storage"
)

// Grepped is what Grep found. Next is set if the page is full, or if it stopped early.
type Grepped struct {
	storage.List[*Delivery]
	// StoppedEarly is true if the time ran out before the page was full. Nothing older than Next has been read.
	StoppedEarly bool
}

// FoldKey is the form in which search keys are indexed and compared.
func FoldKey(key string) string { return strings.ToLower(strings.ToUpper(strings.TrimSpace(key))) }

// EventIDs lists the event ids that a search term names, each matched as Filter.EventID is. Tools print a UUID in either case.
func EventIDs(term string) []string {
	spellings := []string{term, strings.ToLower(term), strings.ToUpper(term)}
	slices.Sort(spellings)
	return slices.Compact(spellings)
}
