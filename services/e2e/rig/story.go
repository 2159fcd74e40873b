package rig

import (
	"net/http"
	"net/url"
)

// AwaitRef waits until the log has an event of the tenant with that id, and returns the newest one's ref.
func (t *Tenant) AwaitRef(eventID string) string {
	t.tb.Helper()
	type found struct{ Ref string }
	query := url.Values{"id": {eventID}, "tenant": {t.Name}}.Encode()
	return Until(t.tb, "the event "+eventID, func() ([]found, bool) {
		events := Decode[List[found]](t.tb, t.system.Call(t.tb, "GET /v1/events?"+query, ""), http.StatusOK).Items
		return events, len(events) > 0
	})[0].Ref
}
