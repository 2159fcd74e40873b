package sqllog

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

// A candidate's siblings and namesakes can be in any day's partition. So they are looked up for many candidates at once, which visits each
// partition once.

// maxNamesakes is how many events with the same id are compared with an event. A producer may use one id for millions.
const maxNamesakes = 100

// publication is an event's row, without its data.
type publication struct {
	ref string
	eventName
}

// eventName is what the publications of one event share, apart from their data.
type eventName struct{ tenant, id, eventType string }

// missedCandidate is a delivery that may stand for a missed event. Its event's name is empty if the event has not arrived.
type missedCandidate struct {
	deliveryID, endpointID string
	publication
}

// sibling is a delivery that may make the replay of a candidate needless.
type sibling struct {
	id     string
	status delivery.Status
	// hasReplay is false for a cancelled delivery and a test, and needsNoReplay is true.
	hasReplay, needsNoReplay bool
}

// route is one event's way to one endpoint.
type route struct{ ref, endpointID string }

// keepMissed returns, in their order, the candidates that stand for a missed event.
func (l *Log) keepMissed(ctx context.Context, deliveryIDs []string) (missed []string, _ error) {
	for chunk := range slices.Chunk(deliveryIDs, sqldb.ChunkRows) {
		candidates, err := l.withPayloads(ctx, chunk)
		if err != nil {
			return nil, err
		}
		if len(candidates) == 0 {
			continue
		}
		namesakes, err := l.namesakes(ctx, candidates)
		if err != nil {
			return nil, err
		}
		siblings, err := l.siblings(ctx, candidates, namesakes)
		if err != nil {
			return nil, err
		}
		for _, c := range candidates {
			if superseded, err := l.isSuperseded(ctx, c, namesakes[c.eventName], siblings); err != nil {
				return nil, err
			} else if !superseded {
				missed = append(missed, c.deliveryID)
			}
		}
	}
	return missed, nil
}

// withPayloads reads, in their order, the candidates whose payload was not removed.
func (l *Log) withPayloads(ctx context.Context, deliveryIDs []string) ([]missedCandidate, error) {
	var args sqldb.Arguments
	query := `SELECT d.id, d.endpoint_id, d.event_ref, COALESCE(e.tenant, ''), COALESCE(e.event_id, ''), COALESCE(e.event_type, '')
		FROM ` + l.dialect.list(&args, deliveryIDs) + ` CROSS JOIN ` + l.dialect.lookUp("deliveries", "d", "*", "d.id = listed.value") +
		` LEFT JOIN ` + l.dialect.lookUpOrNull("events", "e", "e.ref = d.event_ref") + ` WHERE COALESCE(length(e.data), 1) > 0`
	return sqldb.QueryAll(ctx, l.db.Reader, sqldb.ScanFields(func(c *missedCandidate) []any {
		return []any{&c.deliveryID, &c.endpointID, &c.ref, &c.tenant, &c.id, &c.eventType}
	}), query, args...)
}

// namesakes returns the refs of the publications that have each candidate's name, its own among them.
func (l *Log) namesakes(ctx context.Context, candidates []missedCandidate) (map[eventName][]string, error) {
	const selectPublications = `SELECT ref, tenant, event_id, event_type FROM events WHERE `
	scan := sqldb.ScanFields(func(p *publication) []any { return []any{&p.ref, &p.tenant, &p.id, &p.eventType} })
	byName, eventIDs := map[eventName][]string{}, map[string]bool{}
	for _, c := range candidates {
		byName[c.eventName], eventIDs[c.id] = nil, true
	}
	var args sqldb.Arguments
	limit := 4*len(candidates) + maxNamesakes
	query := fmt.Sprintf(`%s%s LIMIT (SELECT %d)`, selectPublications, l.dialect.among(&args, "event_id", slices.Collect(maps.Keys(eventIDs))), limit)
	found, err := sqldb.QueryAll(ctx, l.db.Reader, scan, query, args...)
	if err == nil && len(found) == limit {
		// Some id is in heavy use, and must not crowd out the others.
		args = nil
		query = `SELECT e.ref, e.tenant, e.event_id, e.event_type FROM ` + l.dialect.list(&args, slices.Collect(maps.Keys(eventIDs))) + ` CROSS JOIN ` +
			l.dialect.lateral(fmt.Sprintf(`SELECT ref AS id FROM events WHERE event_id = listed.value LIMIT %d`, maxNamesakes)) +
			` CROSS JOIN ` + l.dialect.lookUp("events", "e", "*", "e.ref = page.value")
		found, err = sqldb.QueryAll(ctx, l.db.Reader, scan, query, args...)
	}
	for _, p := range found {
		if refs, wanted := byName[p.eventName]; wanted && len(refs) < maxNamesakes {
			byName[p.eventName] = append(refs, p.ref)
		}
	}
	return byName, err
}

// siblings reads the deliveries of the candidates' events and of their namesakes, to the candidates' endpoints.
func (l *Log) siblings(ctx context.Context, candidates []missedCandidate, namesakes map[eventName][]string) (map[route][]sibling, error) {
	byRoute, refs, endpointIDs := map[route][]sibling{}, map[string]bool{}, map[string]bool{}
	for _, c := range candidates {
		endpointIDs[c.endpointID] = true
		for _, ref := range append([]string{c.ref}, namesakes[c.eventName]...) {
			byRoute[route{ref, c.endpointID}], refs[ref] = nil, true
		}
	}
	var args sqldb.Arguments
	query := `SELECT d.event_ref, d.endpoint_id, d.id, d.status, d.replayed_by <> '', d.replayed FROM deliveries d WHERE ` +
		l.ofEvents(&args, slices.Collect(maps.Keys(refs))) + ` AND ` + l.dialect.among(&args, "d.endpoint_id || ''", slices.Collect(maps.Keys(endpointIDs)))
	return byRoute, sqldb.QueryEach(ctx, l.db.Reader, func(rows *sql.Rows) error {
		var r route
		var s sibling
		err := rows.Scan(&r.ref, &r.endpointID, &s.id, &s.status, &s.hasReplay, &s.needsNoReplay)
		if known, wanted := byRoute[r]; wanted {
			byRoute[r] = append(known, s)
		}
		return err
	}, query, args...)
}

// isSuperseded reports whether another delivery of the same event arrived, still waits, or is later and stands for the event instead.
func (l *Log) isSuperseded(ctx context.Context, c missedCandidate, namesakes []string, siblings map[route][]sibling) (bool, error) {
	hasBetter := func(ref string) bool {
		return slices.ContainsFunc(siblings[route{ref, c.endpointID}], func(s sibling) bool {
			// Cancelling one publication of an event does not cancel an earlier one.
			takesOver := !s.needsNoReplay || ref == c.ref && !s.hasReplay
			return s.status == delivery.Pending || s.status == delivery.Delivered || s.id > c.deliveryID && takesOver
		})
	}
	if hasBetter(c.ref) {
		return true, nil
	}
	others := slices.DeleteFunc(slices.Clone(namesakes), func(ref string) bool { return ref == c.ref || !hasBetter(ref) })
	if len(others) == 0 {
		return false, nil
	}
	return l.sharesPayload(ctx, c.ref, others)
}

// sharesPayload reports whether one of the other events has the same data. Their stored forms may differ.
func (l *Log) sharesPayload(ctx context.Context, ref string, others []string) (bool, error) {
	var own []byte
	errFound := errors.New("found")
	err := l.eachPayload(ctx, append([]string{ref}, others...), func(payload []byte) error {
		if own == nil {
			own = append([]byte{}, payload...)
		} else if len(own) > 0 && bytes.Equal(own, payload) {
			return errFound
		}
		return nil
	})
	if errors.Is(err, errFound) {
		return true, nil
	}
	return false, err
}
