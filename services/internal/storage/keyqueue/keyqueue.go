// Package keyqueue stores the waiting deliveries of ordered and pull endpoints. An endpoint has one queue, in which each key's
// deliveries are first in, first out. A key is due when its first delivery is. docs/develop/ordering.md says what is stored when.
package keyqueue

import (
	"crypto/sha256"
	"encoding/base64"
	"time"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// Store reads and writes the queues. It is safe for concurrent use.
type Store struct{ db *sqldb.DB }

// New returns the store in db. It runs no query.
func New(db *sqldb.DB) *Store { return &Store{db} }

// Pulled is the partition of a pull endpoint's queue, which no sender reads.
const Pulled int32 = -1

// KeyID identifies one ordering key of one endpoint. It is a digest, so it is short and reveals nothing. A key and its hash,
// which the copy of a shared event has, are the same key.
func KeyID(endpointID, orderingKey string) string {
	var scratch [128]byte
	digest := sha256.Sum256(append(append(scratch[:0], endpointID...), eventrule.HideOrderingKey(orderingKey)...))
	return base64.RawURLEncoding.EncodeToString(digest[:16])
}

// KeyOf is the key that d waits in. A delivery that is outside the order has a key to itself.
func KeyOf(d *hookferryv1.Delivery) string {
	if !d.GetOrdered() {
		return d.GetId()
	}
	return KeyID(d.GetEndpointId(), d.GetEvent().GetOrderingKey())
}

// Row is a delivery in a queue.
type Row struct {
	DeliveryID, EndpointID, KeyID string
	// Position orders a key's rows. The store sets it.
	Position int64
	// Since is when the delivery began to wait for its next attempt, and DueAt is the earliest time for that attempt.
	Since, DueAt time.Time
	// Attempt and ExtraAttempts replace those in Record, which is written only once.
	Attempt, ExtraAttempts int32
	// Record is a hookferry.v1.Delivery.
	Record []byte
}

// Update gives d, which was decoded from the row's record, the row's attempt.
func (r Row) Update(d *hookferryv1.Delivery) { d.Attempt, d.ExtraAttempts = r.Attempt, r.ExtraAttempts }

const (
	placeColumns = `delivery_id, endpoint_id, key_id, position, since, due_at, attempt, extra_attempts`
	rowColumns   = placeColumns + `, record`
)

// fields are where rowColumns are scanned to.
func (r *Row) fields() []any {
	return []any{&r.DeliveryID, &r.EndpointID, &r.KeyID, &r.Position, sqldb.Millis(&r.Since), sqldb.Millis(&r.DueAt), &r.Attempt, &r.ExtraAttempts, &r.Record}
}

var scanRow = sqldb.ScanFields((*Row).fields)

// Queue is the state of one endpoint's queue.
type Queue struct {
	EndpointID string
	// Partition is that of the sender which reads the queue, or Pulled.
	Partition int32
	// Size counts the rows, and Ended the deliveries that are remembered as ended.
	Size, Ended int64
	// Revision is different after each change. It is 0 if the queue is empty.
	Revision     int64
	nextPosition int64
}

const queueColumns = `endpoint_id, source_partition, size, ended, next_position, revision`

var scanQueue = sqldb.ScanFields(func(q *Queue) []any {
	return []any{&q.EndpointID, &q.Partition, &q.Size, &q.Ended, &q.nextPosition, &q.Revision}
})
