package deliverylog

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
)

// Grepped is what Grep found.
type Grepped = storage.Scanned[*Delivery]

// FoldKey is the form in which search keys are indexed and compared.
func FoldKey(key string) string { return strings.ToLower(strings.ToUpper(strings.TrimSpace(key))) }

// IndexedKeys lists what the index of search keys has for an event. That includes its id if nothing else would find that in another case.
// Most ids cost no entry: EventIDs covers those that are all in one case, and Spellings covers Hookferry's own.
func IndexedKeys(e *hookferryv1.Event) (keys []string) {
	for _, key := range e.GetSearchKeys() {
		keys = append(keys, FoldKey(key))
	}
	if id := e.GetId(); strings.ContainsFunc(id, unicode.IsUpper) && strings.ContainsFunc(id, unicode.IsLower) && !ids.Event.Valid(id) {
		keys = append(keys, FoldKey(id))
	}
	return keys
}

// EventIDs lists the event ids that a search term names, each matched as Filter.EventID is. Tools print a UUID in either case.
func EventIDs(term string) []string {
	spellings := []string{term, strings.ToLower(term), strings.ToUpper(term)}
	slices.Sort(spellings)
	return slices.Compact(spellings)
}
