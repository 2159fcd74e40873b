package sqllog

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/sqldb"
)

const (
	stateColumns = `d.id, d.endpoint_id, d.status, d.reason, d.attempt_count, d.next_attempt_at, d.test, d.replay_of, d.replayed_by, d.error`
	lastAttempt  = `FROM attempts WHERE delivery_id = d.id AND number = d.attempt_count ORDER BY delivered DESC LIMIT 1`
	isInline     = `d.first_attempt IS NOT NULL AND d.attempt_count = 1`

	// selectDeliveries has a join with events, which hides a delivery until its event is there.
	selectDeliveries = `SELECT ` + stateColumns + `, ` + eventColumns + `,
		CASE WHEN ` + isInline + ` THEN d.first_attempt ELSE (SELECT attempt ` + lastAttempt + `) END,
		CASE WHEN ` + isInline + ` THEN d.first_response ELSE (SELECT response ` + lastAttempt + `) END
		FROM deliveries d CROSS JOIN events e WHERE e.ref = d.event_ref `
)

// scanState scans stateColumns, and then the rest of the row into more.
func scanState(rows *sql.Rows, more ...any) (*hookferryv1.DeliveryState, error) {
	state := &hookferryv1.DeliveryState{}
	var nextAttemptAt time.Time
	var message []byte
	err := rows.Scan(append([]any{
		&state.Id, &state.EndpointId, &state.Status, &state.Reason, &state.AttemptCount, sqldb.Millis(&nextAttemptAt),
		&state.Test, &state.ReplayOf, &state.ReplayedBy, &message,
	}, more...)...)
	if delivery.IsShapeError(state.GetReason()) || state.GetTest() {
		state.Error = string(message)
	}
	if !nextAttemptAt.IsZero() {
		state.NextAttemptAt = timestamppb.New(nextAttemptAt)
	}
	return state, err
}

func scanDelivery(rows *sql.Rows) (*deliverylog.Delivery, error) {
	var event eventRow
	var last storedAttempt
	state, err := scanState(rows, append(event.fields(), &last.attempt, &last.response)...)
	if err != nil {
		return nil, err
	}
	d := &deliverylog.Delivery{State: state, EventRef: event.ref}
	if d.Event, d.PayloadRemoved, err = event.decode(); err == nil && last.attempt != nil {
		state.Attempt, err = last.decode(d)
	}
	if d.PayloadRemoved {
		deliverylog.StripState(state)
	}
	return d, err
}

func (l *Log) Get(ctx context.Context, tenant, id string) (*deliverylog.Delivery, error) {
	d, err := sqldb.QueryOne(ctx, l.db.Reader, scanDelivery, selectDeliveries+`AND d.id = $1 AND d.tenant = $2`, id, tenant)
	if err != nil {
		return nil, err
	}
	if d.Event.Data, err = l.Payload(ctx, d.EventRef); errors.Is(err, deliverylog.ErrPayloadRemoved) {
		d.PayloadRemoved = true
		deliverylog.StripState(d.State)
	} else if err != nil {
		return nil, err
	}
	if d.Attempts, err = l.attemptsOf(ctx, d); err != nil {
		return nil, fmt.Errorf("read the attempts of %s: %w", id, err)
	}
	for _, attempt := range d.Attempts {
		if last := d.State.GetAttempt(); last.GetRequest() != nil && attempt.GetNumber() == last.GetNumber() {
			last.Request.Body = attempt.GetRequest().GetBody()
		}
	}
	return d, nil
}

func (l *Log) GetMany(ctx context.Context, deliveryIDs []string) ([]*deliverylog.Delivery, error) {
	if len(deliveryIDs) == 0 {
		return nil, nil
	}
	var args sqldb.Arguments
	query := selectDeliveries + `AND d.id IN (` + args.BindAll(deliveryIDs) + `) ORDER BY d.id DESC`
	return sqldb.QueryAll(ctx, l.db.Reader, scanDelivery, query, args...)
}

func (l *Log) States(ctx context.Context, deliveryIDs []string) (states []*hookferryv1.DeliveryState, _ error) {
	scan := func(rows *sql.Rows) (*hookferryv1.DeliveryState, error) {
		state := &hookferryv1.DeliveryState{}
		return state, rows.Scan(&state.Id, &state.Status, &state.AttemptCount, &state.ReplayedBy)
	}
	for chunk := range slices.Chunk(deliveryIDs, sqldb.MaxInList) {
		var args sqldb.Arguments
		query := `SELECT id, status, attempt_count, replayed_by FROM deliveries WHERE id IN (` + args.BindAll(chunk) + `)`
		found, err := sqldb.QueryAll(ctx, l.db.Reader, scan, query, args...)
		if err != nil {
			return nil, err
		}
		states = append(states, found...)
	}
	return states, nil
}
