package validate

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/eventtype"
	"github.com/hookferry/hookferry/services/internal/platform/terminal"
)

func describe(out io.Writer, e *hookferryv1.Event) {
	line := func(name, value string) { fmt.Fprintf(out, "  %-12s %s\n", name, value) }
	switch {
	case eventrule.IsBroadcast(e):
		line("tenant", "* (every tenant that has a subscribed endpoint)")
	case eventrule.IsShared(e):
		line("tenants", strings.Join(e.GetTenants(), ", "))
	default:
		line("tenant", e.GetTenant())
	}
	line("type", e.GetType())
	line("id", cmp.Or(e.GetId(), "(derived from the record's place)"))
	if at := e.GetOccurredAt(); at != nil {
		line("occurred_at", at.AsTime().Format(time.RFC3339Nano))
	} else {
		line("occurred_at", "(the record's timestamp)")
	}
	if version := e.GetPayloadVersion(); version != "" {
		line("version", version)
	}
	if keys := e.GetSearchKeys(); len(keys) > 0 {
		line("search_keys", fmt.Sprintf("%q", keys))
	}
	if key := e.GetOrderingKey(); key != "" {
		line("ordering_key", terminal.Escape(key))
	}
	for _, name := range slices.Sorted(maps.Keys(e.GetForwardedHeaders())) {
		line("header", name+": "+terminal.Escape(e.GetForwardedHeaders()[name]))
	}
	line("data", harmlessLines(e.GetData()))
}

func harmlessLines(data []byte) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(string(data))) {
		lines = append(lines, terminal.Escape(strings.TrimRight(line, "\r\n")))
	}
	return strings.Join(lines, "\n")
}

// verdict says which of the event's tenants may get its type.
func verdict(types *eventtype.Catalog, e *hookferryv1.Event) string {
	denied := slices.DeleteFunc(slices.Clone(e.GetTenants()), func(tenant string) bool { return types.Allows(tenant, e.GetType()) })
	switch {
	case eventrule.IsBroadcast(e):
		return "lets it pass to each tenant that may get this type"
	case len(denied) > 0:
		return "keeps this type from " + strings.Join(denied, ", ") + ", so nothing is sent there"
	case !eventrule.IsShared(e) && !types.Allows(e.GetTenant(), e.GetType()):
		return "keeps this type from this tenant, so nothing is sent"
	}
	return "lets it pass"
}
