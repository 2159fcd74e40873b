package fanout

import (
	"slices"
	"strings"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

// eventCursor is an overflow worker's position within an event. It goes by tenant name and then by endpoint id, so a previous
// owner's checkpoint stays valid even if tenants or endpoints were added or deleted.
type eventCursor struct {
	acceptedEvent
	// tenants are those that are not finished. current is the first one's expansion, once that has begun.
	tenants []string
	current *expansion
	// lastDone is the id of the last endpoint of the first tenant that is processed, if any is.
	lastDone string
}

// openAt skips what a checkpoint says is done.
func (f *fanout) openAt(e acceptedEvent, checkpoint string) *eventCursor {
	open := &eventCursor{acceptedEvent: e, tenants: f.tenantsOf(e)}
	lastDone, tenant, isShared := strings.Cut(checkpoint, "/")
	at, found := slices.BinarySearch(open.tenants, tenant)
	if open.tenants = open.tenants[at:]; found || !isShared {
		open.lastDone = lastDone
	}
	return open
}

// checkpoint is lastDone. For a shared event, a slash and the first unfinished tenant follow.
func (e *eventCursor) checkpoint() string {
	if eventrule.IsShared(e.Event) {
		return e.lastDone + "/" + e.tenants[0]
	}
	return e.lastDone
}

// begin takes the first tenant's expansion, which is nil if that tenant gets nothing.
func (e *eventCursor) begin(x *expansion) {
	if e.current = x; x == nil {
		return
	}
	x.subscribers = slices.DeleteFunc(x.subscribers, func(to *endpoint.Endpoint) bool { return to.ID <= e.lastDone })
	slices.SortFunc(x.subscribers, func(a, b *endpoint.Endpoint) int { return strings.Compare(a.ID, b.ID) })
	// A broadcast's payload is not in the log yet if the endpoints so far have filtered it out.
	resumed := e.lastDone != "" && !x.onlyIfMatched
	x.logged, x.matched = resumed, resumed
}

func (e *eventCursor) nextTenant() { e.tenants, e.current, e.lastDone = e.tenants[1:], nil, "" }

// nextEndpoint is empty between two tenants.
func (e *eventCursor) nextEndpoint() string {
	if e.current == nil {
		return ""
	}
	return e.current.subscribers[0].ID
}
