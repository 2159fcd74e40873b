package chlog

import (
	"math"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
)

// kind says what a row of the table "log" is, and so what its key means.
type kind uint8

// The comments give scope, bucket and id.
const (
	eventRow     kind = iota + 1 // tenant, stamp, ref
	deliveryRow                  // tenant, stamp, delivery id
	linkRow                      // tenant, ref, the id of a delivery whose stamp is not its event's
	typeRow                      // tenant, event type
	ownerRow                     // stamp, a tenant that has something with this stamp
	endpointRow                  // endpoint id, tenant
	eventIDRow                   // event id, tenant, ref
	searchKeyRow                 // folded key, tenant, ref
	tallyRow                     // endpoint id, minute, a hash of the row's attempts
)

// removalSlot is the slot of the event row that marks the payload as removed. Slot 0 has the event itself.
const removalSlot = 1

// rowKey is the table's sorting key. Of the rows with one key, a merge keeps that with the highest version.
type rowKey struct {
	kind              kind
	scope, bucket, id string
	slot              uint32
}

type row struct {
	rowKey
	day                 day
	version             uint64
	endpoint, eventType string
	// status and flags let a search skip rows. Only a delivery's state row has a status.
	status, flags uint8
	ref           string
	// meta is a Protobuf message. body is what removing a payload takes out: an event's data, or an attempt's bodies.
	meta, body []byte
	attempts   []uint64
}

const logColumns = "log (day, kept_for, kind, scope, bucket, id, slot, version, endpoint, type, status, flags, ref, meta, body, attempts)"

func (r *row) appendTo(b *clickhouse.Batch, firstOpen day) {
	b.UInt16(uint16(r.day))
	b.UInt16(uint16(firstOpen))
	b.UInt8(uint8(r.kind))
	b.Text(r.scope)
	b.Text(r.bucket)
	b.Text(r.id)
	b.UInt32(r.slot)
	b.UInt64(r.version)
	b.Text(r.endpoint)
	b.Text(r.eventType)
	b.UInt8(r.status)
	b.UInt8(r.flags)
	b.Text(r.ref)
	b.Bytes(r.meta)
	b.Bytes(r.body)
	b.Length(len(r.attempts))
	for _, attempt := range r.attempts {
		b.UInt64(attempt)
	}
}

// day counts days since 1970 in UTC, as ClickHouse's Date does.
type day uint16

const oneDay = 24 * time.Hour

func dayOf(at time.Time) day {
	return day(min(max(at.Unix()/int64(oneDay/time.Second), 0), math.MaxUint16))
}

func (d day) start() time.Time { return time.Unix(0, 0).UTC().AddDate(0, 0, int(d)) }

// String is the day as a literal.
func (d day) String() string { return d.start().Format("'2006-01-02'") }

// dayFinder remembers the range of refs of the last day that it found, because decoding an id is slow.
type dayFinder struct {
	last         day
	from, before string
}

// of takes a ref or a delivery id.
func (f *dayFinder) of(id string) day {
	ref := strings.TrimPrefix(id, string(ids.Delivery))
	if ref < f.from || ref >= f.before {
		arrivedAt, _ := ids.Ref.Time(ref)
		f.last = dayOf(arrivedAt)
		f.from, f.before = ids.Ref.Floor(f.last.start()), ids.Ref.Floor(f.last.start().Add(oneDay))
	}
	return f.last
}

// A stamp is the first ten characters of a ref, or of a delivery id after its prefix: the millisecond, and the top bits of the sequence.
// Fan-out derives an event's ref and its deliveries' ids from one record, so they nearly always share a stamp, and need no link rows.
const stampLength, ksuidLength = 10, 27

// stampOfEvent is the stamp of a column named event_ref.
const stampOfEvent = "substring(event_ref, 1, 10)"

// A link row is written to the day of its event, and to that of its delivery. Its version holds both days.
// Its slot is its own day, so that neither replaces the other once Expire has put them in one partition.
const (
	stampOfLinked  = "substring(id, 5, 10)"
	dayOfLinked    = "toDate(toUInt16(version))"
	dayOfLinkEvent = "toDate(toUInt16(bitShiftRight(version, 16)))"
)

func linkVersion(ofEvent, ofDelivery day) uint64 { return uint64(ofEvent)<<16 | uint64(ofDelivery) }

func refStamp(ref string) string { return ref[:min(len(ref), stampLength)] }

// deliveryStamp keeps the order of any two texts, so it also turns a bound on ids into a bound on stamps.
func deliveryStamp(id string) string {
	if rest, ok := strings.CutPrefix(id, string(ids.Delivery)); ok {
		return refStamp(rest)
	}
	if id < string(ids.Delivery) {
		return ""
	}
	return storage.AfterAllIDs
}

// firstIDWith is the lowest delivery id that has a stamp.
func firstIDWith(stamp string) string {
	return string(ids.Delivery) + stamp + strings.Repeat("0", ksuidLength-len(stamp))
}
