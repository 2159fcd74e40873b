package listen

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/outbound/message"
)

// listEvents returns a line for each event of a batch, whose headers name none of them. Any other request has no such lines.
func listEvents(header http.Header, body []byte) (lines []string) {
	isBatch := slices.ContainsFunc(slices.Collect(maps.Keys(header)), func(name string) bool { return strings.HasSuffix(name, message.BatchSizeHeader) })
	// The envelopes have two spellings.
	var events []struct {
		ID        string `json:"id"`
		EventID   string `json:"event_id"`
		Type      string `json:"type"`
		EventType string `json:"event_type"`
	}
	if !isBatch || json.Unmarshal(body, &events) != nil {
		return nil
	}
	for i, e := range events {
		lines = append(lines, fmt.Sprintf("event %d of %d: %q %q", i+1, len(events), cmp.Or(e.Type, e.EventType), cmp.Or(e.ID, e.EventID)))
	}
	return lines
}
