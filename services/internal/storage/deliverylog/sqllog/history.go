package sqllog

import (
	"context"
	"database/sql"
	"errors"

	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

func scanPublication(rows *sql.Rows) (p deliverylog.Publication, err error) {
	var row eventRow
	if err := rows.Scan(row.fields()...); err != nil {
		return p, err
	}
	p.Ref = row.ref
	p.Event, p.PayloadRemoved, err = row.decode()
	return p, err
}

func (l *Log) History(ctx context.Context, eventRef string, limit int) (_ *deliverylog.History, err error) {
	var h deliverylog.History
	if h.Publication, err = sqldb.QueryOne(ctx, l.db.Reader, scanPublication, `SELECT `+eventColumns+` FROM events e WHERE e.ref = $1`, eventRef); err != nil {
		return nil, err
	}
	if h.Event.Data, err = l.Payload(ctx, eventRef); errors.Is(err, deliverylog.ErrPayloadRemoved) {
		h.PayloadRemoved = true
	} else if err != nil {
		return nil, err
	}
	// Appending '' to the id keeps the planner to the index on event_ref.
	h.Deliveries, err = sqldb.QueryAll(ctx, l.db.Reader, scanDelivery, selectDeliveries+`AND d.event_ref = $1 ORDER BY d.id || '' DESC LIMIT $2`, eventRef, limit)
	return &h, err
}

// Publications does not sort, because a broadcast has one for each tenant.
func (l *Log) Publications(ctx context.Context, id, tenant string, limit int) ([]deliverylog.Publication, error) {
	var args sqldb.Arguments
	query := `SELECT ` + eventColumns + ` FROM events e WHERE event_id = ` + args.Bind(id) + sqldb.EqualIfSet(&args, "tenant", tenant) +
		// A limit that the planner cannot see keeps it from hoping to fill the page early in a scan of the table.
		` LIMIT (SELECT 0 + ` + args.Bind(limit) + `)`
	return sqldb.QueryAll(ctx, l.db.Reader, scanPublication, query, args...)
}
