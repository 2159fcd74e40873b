package chlog

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// maxNamesakes is how many events with the same id are compared with an event. A producer may use one id for millions.
const maxNamesakes = 100

// sibling is one of an event's deliveries to an endpoint.
type sibling struct {
	id     string
	status delivery.Status
	flags  int64
}

type siblingKey struct {
	event      address
	endpointID string
}

// readSiblings lists the deliveries of events to one endpoint, or to all if that is empty.
func (l *Log) readSiblings(ctx context.Context, events []address, endpointID string) (map[siblingKey][]sibling, error) {
	found := map[siblingKey][]sibling{}
	for chunk := range chunksOf(events) {
		var args clickhouse.Arguments
		query := fmt.Sprintf(`SELECT scope, ref, endpoint, id, %s, toInt64(groupBitOr(flags)) FROM log WHERE %s%s GROUP BY scope, ref, endpoint, id`,
			statusRank, deliveriesOfListed(&args, chunk), equalIfSet(&args, "endpoint", endpointID))
		err := l.db.Query(ctx, query, args, func(row *clickhouse.Row) {
			key := siblingKey{scanAddress(row), row.Text()}
			found[key] = append(found[key], sibling{row.Text(), delivery.Status(row.Int()), row.Int()})
		})
		if err != nil {
			return nil, fmt.Errorf("read the deliveries of events: %w", err)
		}
	}
	return found, nil
}

// onlyMissed keeps those of some failed and skipped deliveries that stand for a missed event.
func (l *Log) onlyMissed(ctx context.Context, candidates []match) ([]match, error) {
	eventOf := func(m match) address { return address{m.tenant, m.ref} }
	endpointID := candidates[0].endpointID
	if slices.ContainsFunc(candidates, func(m match) bool { return m.endpointID != endpointID }) {
		endpointID = ""
	}
	var events map[address]storedEvent
	var publications map[address][]address
	var ofOwn, ofOthers map[siblingKey][]sibling
	reads, ctx := errgroup.WithContext(ctx)
	reads.Go(func() (err error) {
		ofOwn, err = l.readSiblings(ctx, mapped(candidates, eventOf), endpointID)
		return err
	})
	reads.Go(func() (err error) {
		if events, err = l.readEvents(ctx, mapped(candidates, eventOf)); err != nil {
			return err
		}
		if publications, err = l.otherPublications(ctx, events); err != nil {
			return fmt.Errorf("compare events with one id: %w", err)
		}
		ofOthers, err = l.readSiblings(ctx, distinctValues(publications), endpointID)
		return err
	})
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(candidates, func(m match) bool {
		// A later delivery takes this one's place unless it has one of the flags. Cancelling one publication does not cancel an earlier one.
		supersededIn := func(siblings map[siblingKey][]sibling, event address, flags int64) bool {
			return slices.ContainsFunc(siblings[siblingKey{event, m.endpointID}], func(other sibling) bool {
				return other.status == delivery.Pending || other.status == delivery.Delivered || other.id > m.id && other.flags&flags == 0
			})
		}
		return events[eventOf(m)].removed || supersededIn(ofOwn, eventOf(m), hasReplay) ||
			slices.ContainsFunc(publications[eventOf(m)], func(other address) bool { return supersededIn(ofOthers, other, settled) })
	}), nil
}

func distinctValues(lists map[address][]address) []address {
	seen := map[address]bool{}
	for _, list := range lists {
		for _, each := range list {
			seen[each] = true
		}
	}
	return slices.Collect(maps.Keys(seen))
}

// otherPublications finds, for each event, the others with its id, type and data.
func (l *Log) otherPublications(ctx context.Context, events map[address]storedEvent) (map[address][]address, error) {
	namesakes := map[address][]address{}
	for a, e := range events {
		namesakes[address{a.tenant, e.GetId()}] = nil
	}
	for chunk := range chunksOf(slices.Collect(maps.Keys(namesakes))) {
		var args clickhouse.Arguments
		query := fmt.Sprintf(`SELECT DISTINCT bucket, scope, id FROM log WHERE kind = 'event_id' AND scope IN %s AND bucket IN %s
			ORDER BY id DESC LIMIT %d BY scope, bucket`, args.Strings(mapped(chunk, address.ownID)), args.Strings(tenantsOf(chunk)), maxNamesakes)
		err := l.db.Query(ctx, query, args, func(row *clickhouse.Row) {
			name := scanAddress(row)
			namesakes[name] = append(namesakes[name], address{name.tenant, row.Text()})
		})
		if err != nil {
			return nil, err
		}
	}
	others, contents := map[address][]address{}, map[address]string{}
	for a, e := range events {
		for _, other := range namesakes[address{a.tenant, e.GetId()}] {
			if other != a {
				others[a], contents[a], contents[other] = append(others[a], other), "", ""
			}
		}
	}
	err := l.digestContents(ctx, contents)
	for a := range others {
		others[a] = slices.DeleteFunc(others[a], func(other address) bool { return contents[a] == "" || contents[other] != contents[a] })
	}
	return others, err
}

// digestContents sets each event's value to its type and a hash of its data, unless that was removed.
func (l *Log) digestContents(ctx context.Context, contents map[address]string) error {
	for chunk := range chunksOf(slices.Collect(maps.Keys(contents))) {
		var args clickhouse.Arguments
		query := `SELECT scope, id, any(concat(type, ' ', hex(SHA256(body)))) FROM log WHERE kind = 'event' AND ` + at(chunk, refStamp)(&args) +
			` GROUP BY scope, id HAVING NOT ` + isRemoved
		err := l.db.Query(ctx, query, args, func(row *clickhouse.Row) {
			event := scanAddress(row)
			contents[event] = row.Text()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *Log) Latest(ctx context.Context, d *deliverylog.Delivery) (*deliverylog.Delivery, error) {
	key := siblingKey{address{d.Event.GetTenant(), d.EventRef}, d.State.GetEndpointId()}
	siblings, err := l.readSiblings(ctx, []address{key.event}, key.endpointID)
	if len(siblings[key]) == 0 {
		return nil, cmp.Or(err, storage.ErrNotFound)
	}
	latest := slices.MaxFunc(siblings[key], func(a, b sibling) int {
		return cmp.Or(cmp.Compare(bit(a.status == delivery.Pending), bit(b.status == delivery.Pending)),
			cmp.Compare(b.flags&hasReplay, a.flags&hasReplay), cmp.Compare(a.id, b.id))
	})
	loaded, err := loadAll(ctx, l, []address{{key.event.tenant, latest.id}}, at)
	if len(loaded) == 0 {
		return nil, cmp.Or(err, storage.ErrNotFound)
	}
	return loaded[0], nil
}
