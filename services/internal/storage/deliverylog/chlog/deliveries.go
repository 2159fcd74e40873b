package chlog

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// deliveriesPerRead bounds a response, which has every attempt of each delivery.
const deliveriesPerRead = 500

// storedDelivery is all the rows of a delivery, combined.
type storedDelivery struct {
	event     address
	eventType string
	state     *hookferryv1.DeliveryState
	attempts  map[int32]*hookferryv1.Attempt
	// ranks says how good the row of each attempt was: one that delivered beats one that did not, and then one with the request's body.
	ranks map[int32]int64
}

func (d *storedDelivery) combine(row *hookferryv1.DeliveryState) {
	attempt := row.GetAttempt()
	rank := 1 + 2*bit(row.GetStatus() == delivery.Delivered) + bit(len(attempt.GetRequest().GetBody()) > 0)
	if attempt != nil && rank > d.ranks[attempt.GetNumber()] {
		d.attempts[attempt.GetNumber()], d.ranks[attempt.GetNumber()] = attempt, rank
	}
	other := row
	if d.state == nil || compareStates(row, d.state) > 0 {
		d.state, other = row, d.state
	}
	d.state.Test = d.state.GetTest() || other.GetTest()
	d.state.ReplayOf, d.state.ReplayedBy = max(d.state.GetReplayOf(), other.GetReplayOf()), max(d.state.GetReplayedBy(), other.GetReplayedBy())
	d.state.Attempt = d.attempts[d.state.GetAttemptCount()]
}

// Whether readDeliveries reads the attempts' bodies.
const (
	withBodies    = "concat(meta, body)"
	withoutBodies = "meta"
)

func (l *Log) readDeliveries(ctx context.Context, message string, where condition) ([]*storedDelivery, error) {
	found := map[address]*storedDelivery{}
	var args clickhouse.Arguments
	query := "SELECT scope, id, endpoint, ref, type, " + message + " FROM log WHERE kind = 'delivery' AND " + where(&args)
	err := l.db.Query(ctx, query, args, func(row *clickhouse.Row) {
		key := scanAddress(row)
		state := &hookferryv1.DeliveryState{Id: key.id, EndpointId: row.Text()}
		d := &storedDelivery{event: address{key.tenant, row.Text()}, eventType: row.Text(), attempts: map[int32]*hookferryv1.Attempt{}, ranks: map[int32]int64{}}
		row.Fail(proto.UnmarshalOptions{Merge: true}.Unmarshal(row.Bytes(), state))
		found[key] = cmp.Or(found[key], d)
		found[key].combine(state)
	})
	if err != nil {
		return nil, fmt.Errorf("read deliveries: %w", err)
	}
	return slices.Collect(maps.Values(found)), nil
}

// load returns, with all their attempts, those of the deliveries whose events have arrived.
func (l *Log) load(ctx context.Context, where condition) (loaded []*deliverylog.Delivery, _ error) {
	stored, err := l.readDeliveries(ctx, withBodies, where)
	if err != nil {
		return nil, err
	}
	events, err := l.readEvents(ctx, mapped(stored, func(d *storedDelivery) address { return d.event }))
	for _, d := range stored {
		e, arrived := events[d.event]
		if !arrived {
			continue
		}
		complete := &deliverylog.Delivery{State: d.state, EventRef: d.event.id, Event: proto.CloneOf(e.Event), PayloadRemoved: e.removed}
		for _, number := range slices.Sorted(maps.Keys(d.attempts)) {
			complete.Attempts = append(complete.Attempts, d.attempts[number])
		}
		hideRemovedBodies(complete)
		loaded = append(loaded, complete)
	}
	return loaded, err
}

// hideRemovedBodies is needed because their bytes stay on disk until the next purge.
func hideRemovedBodies(d *deliverylog.Delivery) {
	if d.PayloadRemoved {
		deliverylog.StripState(d.State)
		for _, attempt := range d.Attempts {
			deliverylog.StripBodies(attempt)
		}
	}
}

// loadAll returns deliveries as lists show them, newest first. Each item is one delivery, and where selects some of them.
func loadAll[T any](ctx context.Context, l *Log, items []T, where func([]T, func(string) string) condition) (all []*deliverylog.Delivery, _ error) {
	for chunk := range slices.Chunk(items, deliveriesPerRead) {
		loaded, err := l.load(ctx, func(args *clickhouse.Arguments) string {
			return fmt.Sprintf("(slot = %d OR slot >= %d) AND %s", stateSlot, firstAttemptSlot, where(chunk, deliveryStamp)(args))
		})
		if err != nil {
			return nil, err
		}
		all = append(all, loaded...)
	}
	for _, d := range all {
		d.Attempts = nil
	}
	return newestFirst(all), nil
}

func idOf(d *deliverylog.Delivery) string { return d.State.GetId() }

// newestFirst also drops repeats.
func newestFirst(all []*deliverylog.Delivery) []*deliverylog.Delivery {
	slices.SortFunc(all, func(a, b *deliverylog.Delivery) int { return cmp.Compare(idOf(b), idOf(a)) })
	return slices.CompactFunc(all, func(a, b *deliverylog.Delivery) bool { return idOf(a) == idOf(b) })
}

func (l *Log) Get(ctx context.Context, tenant, id string) (*deliverylog.Delivery, error) {
	loaded, err := l.load(ctx, at([]address{{tenant, id}}, deliveryStamp))
	if err != nil || len(loaded) == 0 {
		return nil, cmp.Or(err, storage.ErrNotFound)
	}
	d := loaded[0]
	if !d.PayloadRemoved {
		d.Event.Data, d.PayloadRemoved, err = l.readPayload(ctx, at([]address{{tenant, d.EventRef}}, refStamp))
		hideRemovedBodies(d)
	}
	return d, err
}

func (l *Log) GetMany(ctx context.Context, deliveryIDs []string) ([]*deliverylog.Delivery, error) {
	return loadAll(ctx, l, deliveryIDs, withIDs)
}

func (l *Log) States(ctx context.Context, deliveryIDs []string) (states []*hookferryv1.DeliveryState, _ error) {
	for chunk := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(deliveryIDs))), deliveriesPerRead) {
		stored, err := l.readDeliveries(ctx, withoutBodies, withIDs(chunk, deliveryStamp))
		if err != nil {
			return nil, err
		}
		for _, d := range stored {
			states = append(states, &hookferryv1.DeliveryState{
				Id: d.state.GetId(), Status: d.state.GetStatus(), AttemptCount: d.state.GetAttemptCount(), ReplayedBy: d.state.GetReplayedBy(),
			})
		}
	}
	return states, nil
}
