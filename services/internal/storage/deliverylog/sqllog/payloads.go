package sqllog

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

func (l *Log) Payload(ctx context.Context, eventRef string) ([]byte, error) {
	stored, err := sqldb.QueryOne(ctx, l.db.Reader, sqldb.ScanValue[[]byte], `SELECT data FROM events WHERE ref = $1`, eventRef)
	if err != nil {
		return nil, err
	}
	if len(stored) == 0 {
		return nil, deliverylog.ErrPayloadRemoved
	}
	return decompress(stored, nil)
}

var errEnoughPayloads = errors.New("enough payloads")

func (l *Log) Payloads(ctx context.Context, eventRefs []string, maxBytes int) (payloads [][]byte, _ error) {
	err := l.eachPayload(ctx, eventRefs, func(payload []byte) error {
		payloads = append(payloads, bytes.Clone(payload))
		if maxBytes -= len(payload); maxBytes <= 0 {
			return errEnoughPayloads
		}
		return nil
	})
	if errors.Is(err, errEnoughPayloads) {
		err = nil
	}
	return payloads, err
}

// eachPayload visits one payload for each ref, in order. It is empty if the log has none, and is valid only during the visit.
func (l *Log) eachPayload(ctx context.Context, refs []string, visit func([]byte) error) error {
	if len(refs) == 0 {
		return nil
	}
	var args sqldb.Arguments
	var stored sql.RawBytes
	var buffer []byte
	query := `SELECT (SELECT data FROM events WHERE ref = listed.value) FROM ` + l.dialect.list(&args, refs)
	return sqldb.QueryEach(ctx, l.db.Reader, func(rows *sql.Rows) error {
		if err := rows.Scan(&stored); err != nil {
			return err
		}
		payload, err := decompress(stored, buffer)
		if err != nil {
			return err
		}
		if len(payload) > cap(buffer) {
			buffer = make([]byte, 0, 2*len(payload))
		}
		return visit(payload)
	}, query, args...)
}

// RemovePayloads writes nothing where nothing is left to remove.
func (l *Log) RemovePayloads(ctx context.Context, tenant string, eventRefs []string) error {
	for refs := range slices.Chunk(eventRefs, sqldb.MaxInList) {
		var args sqldb.Arguments
		query := `SELECT ref FROM events WHERE ref IN (` + args.BindAll(refs) + `) AND tenant = ` + args.Bind(tenant)
		owned, err := sqldb.QueryAll(ctx, l.db.Reader, sqldb.ScanValue[string], query, args...)
		if err == nil {
			err = l.removePayloads(ctx, owned)
		}
		if err != nil {
			return fmt.Errorf("remove payloads: %w", err)
		}
	}
	return nil
}

func (l *Log) removePayloads(ctx context.Context, eventRefs []string) error {
	for refs := range slices.Chunk(eventRefs, sqldb.MaxInList) {
		affected, err := l.affectedDeliveries(ctx, refs)
		if err == nil {
			err = l.strip(ctx, refs, affected)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// affectedDelivery is a delivery that is pending, or may have an error or an attempt with a body.
type affectedDelivery struct {
	id, ref string
	pending bool
}

func (l *Log) affectedDeliveries(ctx context.Context, refs []string) ([]affectedDelivery, error) {
	var args sqldb.Arguments
	query := fmt.Sprintf(`SELECT d.id, d.event_ref, d.status = %[1]d FROM deliveries d WHERE %[2]s AND (d.status = %[1]d
		OR d.first_request IS NOT NULL OR d.first_response IS NOT NULL OR d.error IS NOT NULL
		OR (SELECT 1 FROM attempts WHERE delivery_id = d.id LIMIT 1) IS NOT NULL)`, delivery.Pending, l.ofEvents(&args, refs))
	scan := sqldb.ScanFields(func(d *affectedDelivery) []any { return []any{&d.id, &d.ref, &d.pending} })
	return sqldb.QueryAll(ctx, l.db.Reader, scan, query, args...)
}

// strip empties up to MaxInList events, after their deliveries. If it is cut off, they still look as if they need it.
func (l *Log) strip(ctx context.Context, refs []string, affected []affectedDelivery) error {
	deliveryIDs := make([]string, len(affected))
	for i, d := range affected {
		deliveryIDs[i] = d.id
	}
	if err := l.removeBodies(ctx, deliveryIDs); err != nil || len(refs) == 0 {
		return err
	}
	var args sqldb.Arguments
	statement := fmt.Sprintf(`UPDATE events SET data = %s, occurred_at = '%s' || occurred_at WHERE ref IN (%s) AND length(data) > 0`,
		args.Bind([]byte{}), removedMark, args.BindAll(refs))
	return sqldb.Exec(ctx, l.db.Writer, statement, args...)
}

// removeBodies removes the deliveries' errors, and the bodies of their attempts.
func (l *Log) removeBodies(ctx context.Context, deliveryIDs []string) error {
	for chunk := range slices.Chunk(deliveryIDs, sqldb.MaxInList) {
		var args sqldb.Arguments
		list := args.BindAll(chunk)
		for _, statement := range []string{
			`UPDATE deliveries SET first_request = NULL, first_response = NULL, error = NULL
				WHERE id IN (` + list + `) AND (first_request IS NOT NULL OR first_response IS NOT NULL OR error IS NOT NULL)`,
			`UPDATE attempts SET request = NULL, response = NULL WHERE delivery_id IN (` + list + `) AND (request IS NOT NULL OR response IS NOT NULL)`,
		} {
			if err := sqldb.Exec(ctx, l.db.Writer, statement, args...); err != nil {
				return err
			}
		}
		if err := l.stripPlainAttempts(ctx, chunk); err != nil {
			return err
		}
	}
	return nil
}

// stripPlainAttempts rewrites the attempts that hold their bodies themselves.
func (l *Log) stripPlainAttempts(ctx context.Context, deliveryIDs []string) error {
	var changed []loggedAttempt
	err := l.eachAttempt(ctx, deliveryIDs, func(a loggedAttempt) error {
		if a.isPacked() {
			return nil
		}
		attempt := &hookferryv1.Attempt{}
		if err := proto.Unmarshal(a.attempt, attempt); err != nil {
			return fmt.Errorf("decode an attempt of %s: %w", a.deliveryID, err)
		}
		deliverylog.StripBodies(attempt)
		stripped, err := proto.Marshal(attempt)
		if len(stripped) < len(a.attempt) {
			a.attempt = stripped
			changed = append(changed, a)
		}
		return err
	})
	if err != nil || len(changed) == 0 {
		return err
	}
	// An upsert would bring back a row that an erasure has just deleted.
	return sqldb.InTransaction(ctx, l.db.Writer, func(tx *sql.Tx) error {
		for _, a := range changed {
			if err := sqldb.Exec(ctx, tx, `UPDATE attempts SET attempt = $1 WHERE delivery_id = $2 AND number = $3 AND delivered = $4`,
				a.attempt, a.deliveryID, a.number, sqldb.ToFlag(a.delivered)); err != nil {
				return err
			}
		}
		return nil
	})
}
