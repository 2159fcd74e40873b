package chlog

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// Project is one insert. It reads nothing of the log, and the same rows again change nothing.
func (l *Log) Project(ctx context.Context, entries []*hookferryv1.LogEntry) error {
	p := newProjection()
	defer p.release()
	// Later entries tend to outrank earlier ones, which then need no encoding.
	for i := len(entries) - 1; i >= 0; i-- {
		p.addEntry(entries[i])
	}
	p.addTallies()
	return l.insert(ctx, p)
}

func (l *Log) insert(ctx context.Context, p *projection) error {
	if p.err != nil {
		return fmt.Errorf("encode a log entry: %w", p.err)
	}
	if len(p.rows) == 0 {
		return nil
	}
	firstOpen, err := l.firstOpenDay(ctx)
	if err != nil {
		return fmt.Errorf("write to the log: %w", err)
	}
	const bytesPerRow = 160
	size := len(p.rows) * bytesPerRow
	for i := range p.rows {
		size += len(p.rows[i].meta) + len(p.rows[i].body)
	}
	// The transport may go on reading the batch after a failed request, so it is not reused.
	batch := make(clickhouse.Batch, 0, size)
	for i := range p.rows {
		p.rows[i].appendTo(&batch, firstOpen)
	}
	if err := l.db.Insert(ctx, logColumns, batch); err != nil {
		return fmt.Errorf("write to the log: %w", err)
	}
	return nil
}

// projection collects the rows of one insert, and leaves out those that a merge would.
type projection struct {
	rows    []row
	byKey   map[datedKey]int
	tallies map[tallyKey]*tally
	// encoded has the bytes of all messages, to spare an allocation for each.
	encoded []byte
	days    dayFinder
	err     error
}

// datedKey tells apart rows of different partitions, which never merge.
type datedKey struct {
	rowKey
	day day
}

var projections = sync.Pool{New: func() any { return &projection{byKey: map[datedKey]int{}, tallies: map[tallyKey]*tally{}} }}

func newProjection() *projection { return projections.Get().(*projection) }

func (p *projection) release() {
	clear(p.rows)
	clear(p.byKey)
	clear(p.tallies)
	p.rows, p.encoded, p.err = p.rows[:0], p.encoded[:0], nil
	projections.Put(p)
}

// add returns the row for the caller to complete, or nil if the batch has one with its key and at least its version.
func (p *projection) add(r row) *row {
	i, seen := p.byKey[datedKey{r.rowKey, r.day}]
	switch {
	case !seen:
		i, p.rows = len(p.rows), append(p.rows, r)
		p.byKey[datedKey{r.rowKey, r.day}] = i
	case p.rows[i].version < r.version:
		p.rows[i] = r
	default:
		return nil
	}
	return &p.rows[i]
}

func (p *projection) encode(message proto.Message) []byte {
	start := len(p.encoded)
	grown, err := proto.MarshalOptions{}.MarshalAppend(p.encoded, message)
	if p.err = cmp.Or(p.err, err); err != nil {
		return nil
	}
	p.encoded = grown
	return grown[start:]
}

func (p *projection) addEntry(entry *hookferryv1.LogEntry) {
	if deliverylog.HasEvent(entry) {
		p.addEvent(entry.GetEventRef(), entry.GetEvent(), p.days.of(entry.GetEventRef()))
	}
	for _, state := range entry.GetDeliveries() {
		if on := p.days.of(state.GetId()); p.addDelivery(entry, state, on) {
			p.indexDelivery(entry, state, on)
		}
		p.count(state)
	}
}

func (p *projection) addEvent(ref string, e *hookferryv1.Event, on day) {
	tenant, stamp, removed := e.GetTenant(), refStamp(ref), len(e.GetData()) == 0
	if removed {
		p.addRemoval(tenant, ref, on)
	}
	// A replay by an older release logs the event again without its search keys.
	version := uint64(len(e.GetSearchKeys()))<<1 | uint64(bit(removed))
	r := p.add(row{rowKey: rowKey{eventRow, tenant, stamp, ref, 0}, day: on, version: version, eventType: e.GetType(), body: e.GetData()})
	if r == nil {
		return
	}
	r.meta = p.encode(&hookferryv1.Event{
		Id: e.GetId(), OccurredAt: e.GetOccurredAt(), SearchKeys: e.GetSearchKeys(),
		PayloadVersion: e.GetPayloadVersion(), ForwardedHeaders: e.GetForwardedHeaders(), OrderingKey: e.GetOrderingKey(),
	})
	p.add(row{rowKey: rowKey{kind: ownerRow, scope: stamp, bucket: tenant}, day: on})
	p.add(row{rowKey: rowKey{eventIDRow, e.GetId(), tenant, ref, 0}, day: on})
	for _, key := range deliverylog.IndexedKeys(e) {
		p.add(row{rowKey: rowKey{searchKeyRow, key, tenant, ref, 0}, day: on})
	}
}

func (p *projection) addRemoval(tenant, ref string, on day) {
	p.add(row{rowKey: rowKey{eventRow, tenant, refStamp(ref), ref, removalSlot}, day: on})
}

// addDelivery reports whether the state is the delivery's highest so far.
func (p *projection) addDelivery(entry *hookferryv1.LogEntry, state *hookferryv1.DeliveryState, on day) bool {
	put := func(slot uint32, status uint8, attempt *hookferryv1.Attempt, requestBody []byte) bool {
		r := p.add(row{
			rowKey: rowKey{deliveryRow, entry.GetEvent().GetTenant(), deliveryStamp(state.GetId()), state.GetId(), slot},
			day:    on, version: rankOf(state), status: status, flags: flagsOf(state),
			endpoint: state.GetEndpointId(), eventType: entry.GetEvent().GetType(), ref: entry.GetEventRef(),
		})
		if r != nil {
			meta, body := splitState(state, attempt, requestBody)
			r.meta, r.body = p.encode(meta), p.encode(body)
		}
		return r != nil
	}
	if state.GetReplayedBy() != "" || state.GetReason() == delivery.Cancelled {
		put(markSlot(state.GetReplayedBy()), 0, nil, nil)
	}
	if body := state.GetAttempt().GetRequest().GetBody(); len(body) > 0 {
		put(requestSlot(state), 0, state.GetAttempt(), body)
	}
	if deliveredAtOnce(state) {
		return put(stateSlot, uint8(state.GetStatus()), state.GetAttempt(), nil)
	}
	if state.GetAttempt() != nil {
		put(attemptSlot(state), 0, state.GetAttempt(), nil)
	}
	return put(stateSlot, uint8(state.GetStatus()), nil, nil)
}

func (p *projection) indexDelivery(entry *hookferryv1.LogEntry, state *hookferryv1.DeliveryState, on day) {
	tenant, eventType, ref := entry.GetEvent().GetTenant(), entry.GetEvent().GetType(), entry.GetEventRef()
	stamp := deliveryStamp(state.GetId())
	p.add(row{rowKey: rowKey{kind: ownerRow, scope: stamp, bucket: tenant}, day: on})
	if stamp != refStamp(ref) {
		days := []day{p.days.of(ref), on}
		for _, each := range days {
			p.add(row{
				rowKey: rowKey{linkRow, tenant, ref, state.GetId(), uint32(each)},
				day:    each, version: linkVersion(days[0], on), endpoint: state.GetEndpointId(), eventType: eventType,
			})
		}
	}
	// These two keep their latest ref, by which an erasure tells whether the tenant has used them since.
	var start [8]byte
	copy(start[:], ref)
	latest := binary.BigEndian.Uint64(start[:])
	p.add(row{rowKey: rowKey{kind: typeRow, scope: tenant, bucket: eventType}, day: on, version: latest, ref: ref})
	p.add(row{rowKey: rowKey{kind: endpointRow, scope: state.GetEndpointId(), bucket: tenant}, day: on, version: latest, ref: ref})
}
