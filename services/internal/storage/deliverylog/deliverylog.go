// Package deliverylog defines the delivery log: every event, delivery and attempt, as projected from the log topic.
// Packages sqllog and chlog implement it. An engine must pass the tests in this package, and nothing outside it may query its tables.
package deliverylog

import (
	"context"
	"errors"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
)

// ErrUnavailable means that the log is on a server of its own, which is down. All else goes on, and the log catches up afterwards.
var ErrUnavailable = errors.New("the delivery log is unavailable")

// Log is what a storage engine implements. It is safe for concurrent use.
type Log interface {
	Reader
	Writer
}

// Exporter is a log that can be copied to another engine.
type Exporter interface {
	// Export returns entries that, projected into an empty log, give the next events after a ref, with their deliveries and attempts.
	// last is the ref to go on after, or empty at the end. A call returns about maxBytes at most, and always at least one event.
	Export(ctx context.Context, afterRef string, maxBytes int) (entries []*hookferryv1.LogEntry, last string, err error)
}

// Reader queries the log. A lookup of one thing returns storage.ErrNotFound if it is not there.
// Entries arrive in any order, so Get, GetMany and List hide a delivery until its event has arrived.
type Reader interface {
	EventSearcher
	// Get returns one of a tenant's deliveries, with all its attempts and, unless it was removed, its payload.
	Get(ctx context.Context, tenant, id string) (*Delivery, error)
	// GetMany returns deliveries without their payloads, newest first.
	GetMany(ctx context.Context, ids []string) ([]*Delivery, error)
	// States returns, in any order, only the id, status, attempt count and latest replay of each delivery that it has.
	States(ctx context.Context, ids []string) ([]*hookferryv1.DeliveryState, error)
	// Latest returns, without its payload, the newest delivery of d's event to d's endpoint that has no replay, or a pending one if there is
	// any. It ignores other publications of the event.
	Latest(ctx context.Context, d *Delivery) (*Delivery, error)
	// Payload returns an event's data, or ErrPayloadRemoved.
	Payload(ctx context.Context, eventRef string) ([]byte, error)
	// Payloads returns the data of the first events, in order, until it has maxBytes. That of an event which has none is empty.
	Payloads(ctx context.Context, eventRefs []string, maxBytes int) ([][]byte, error)
	// List returns the matches without their payloads, newest first.
	List(ctx context.Context, filter Filter, page storage.Page) (storage.List[*Delivery], error)
	// Find lists, as List does, the matches that term names: by their own id or their endpoint's, by one of EventIDs(term), or by one of
	// their event's IndexedKeys that is FoldKey(term). It uses indexes. A filter without a tenant covers all tenants.
	Find(ctx context.Context, term string, filter Filter, page storage.Page) (storage.List[*Delivery], error)
	// Spellings lists the ids of deliveries or of events, as kind says, that have Hookferry's form and equal typed in some case.
	Spellings(ctx context.Context, kind ids.Kind, typed string) ([]string, error)
	// Grep reads payloads, and lists as List does the matches whose payload has the text. It takes one step, and further ones until the page
	// is full or stop has passed. A filter without a tenant covers all tenants.
	Grep(ctx context.Context, text Text, filter Filter, page storage.Page, stop time.Time) (Grepped, error)
	// IDs returns the ids of the matches, oldest first unless scan says otherwise.
	IDs(ctx context.Context, filter Filter, scan Scan) ([]string, error)
	// Count counts the matches, and stops at atMost.
	Count(ctx context.Context, filter Filter, atMost int64) (int64, error)
	// CountFromOldest is Count, and also returns when the oldest match was created.
	CountFromOldest(ctx context.Context, filter Filter, atMost int64) (Counted, error)
	// CountsQuickly reports whether a page can wait for an endpoint's missed events to be counted. It is quick itself.
	CountsQuickly(ctx context.Context, tenant, endpointID string) (bool, error)
	// Events lists, newest first, the events that were published under an id, even if it was converted. An empty tenant means all tenants.
	Events(ctx context.Context, id, tenant string, page storage.Page) (storage.List[*Event], error)
	// History returns the event with a ref, and the newest of its deliveries, up to limit.
	History(ctx context.Context, eventRef string, limit int) (*History, error)
	// Publications lists, without their data, up to limit of the events that have exactly this id, in any order. An empty tenant means all.
	Publications(ctx context.Context, id, tenant string, limit int) ([]Publication, error)
	// EventTypes lists, by name, the types that a tenant has deliveries of.
	EventTypes(ctx context.Context, tenant string, limit int) ([]string, error)
	// NextTenant returns the next tenant, by name, that has deliveries.
	NextTenant(ctx context.Context, after string) (string, error)
	// Rollups returns the endpoints' rollups that start from since up to until. span is a minute or an hour.
	// endpointIDs may instead be AllEndpoints alone.
	Rollups(ctx context.Context, endpointIDs []string, span time.Duration, since, until time.Time) ([]Rollup, error)
	// EndpointsWithExpressionErrors lists up to limit endpoints that have a FilterErrorID in the hour of since, or later. It reads every
	// endpoint's rollups of those hours, so keep its result for a while. It may lack what was projected since Optimize last ran.
	EndpointsWithExpressionErrors(ctx context.Context, since time.Time, limit int) ([]string, error)
}

// Writer changes the log. Every method is safe to repeat, and to call from several processes at once.
type Writer interface {
	// Project stores entries. The result is the same whatever their order, and however often each is given.
	Project(ctx context.Context, entries []*hookferryv1.LogEntry) error
	// FailPending marks a deleted endpoint's pending deliveries as failed.
	FailPending(ctx context.Context, deleted *endpoint.Endpoint) error
	// Erase removes what a tenant logged up to its erasure. deleted is the tenant's deleted endpoints.
	Erase(ctx context.Context, erasure storage.Erasure, deleted []*endpoint.Endpoint) error
	// Expire removes what is older than keep, except pending deliveries and the payloads that remaining deliveries need. A delivered one stays
	// as long as a later replay of its event has not been delivered, or that event would count as missed.
	// An engine may keep more, such as the rest of a day, so it returns the cutoff that it used.
	Expire(ctx context.Context, now time.Time, keep time.Duration) (cutoff time.Time, err error)
	// RemovePayloads removes the payloads of a tenant's events, and the bodies of their attempts, as StripBodies does. Projecting the
	// same entries again does not bring them back. The caller strips the entries that it has not projected yet.
	RemovePayloads(ctx context.Context, tenant string, eventRefs []string) error
	// ExpirePayloads does the same for the events that are older than their type is kept, and have no pending delivery. It also finds
	// those that were projected late, or were pending at an earlier call.
	ExpirePayloads(ctx context.Context, now time.Time, keep PayloadRetention) error
	// Prune makes EventTypes and NextTenant forget what has expired. It may be slow.
	Prune(ctx context.Context) error
	// Optimize builds the indexes and the totals that the data has come to need. It may be slow.
	Optimize(ctx context.Context) error
}
