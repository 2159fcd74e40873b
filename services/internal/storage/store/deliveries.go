package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
)

// Delivery is a delivery as the log knows it.
type Delivery struct {
	// State holds the last attempt, if one was made.
	State    *hookferryv1.DeliveryState
	EventRef string
	// Event has its data, and Attempts is filled, only if the delivery was read by itself.
	Event    *hookferryv1.Event
	Attempts []*hookferryv1.Attempt
}

// CreatedAt is when the event, the replay or the test came in.
func (d *Delivery) CreatedAt() time.Time {
	at, _ := ids.Delivery.Time(d.State.GetId())
	return at
}

// The join with events hides a delivery until its payload is there.
const selectDeliveries = `SELECT d.id, d.endpoint_id, d.status, d.reason, d.attempt_count, d.next_attempt_at,
		d.test, d.replay_of, d.replayed_by, d.event_ref, e.tenant, e.event_id, e.event_type, e.occurred_at,
		(SELECT attempt FROM attempts WHERE delivery_id = d.id AND number = d.attempt_count ORDER BY delivered DESC LIMIT 1)
	FROM deliveries d CROSS JOIN events e WHERE e.ref = d.event_ref `

func scanDelivery(rows *sql.Rows) (*Delivery, error) {
	state, event := &hookferryv1.DeliveryState{}, &hookferryv1.Event{}
	d := &Delivery{State: state, Event: event}
	var nextAttemptAt time.Time
	var occurredAt string
	var lastAttempt []byte
	err := rows.Scan(&state.Id, &state.EndpointId, &state.Status, &state.Reason, &state.AttemptCount, millis{&nextAttemptAt},
		&state.Test, &state.ReplayOf, &state.ReplayedBy, &d.EventRef, &event.Tenant, &event.Id, &event.Type, &occurredAt, &lastAttempt)
	if err != nil {
		return nil, err
	}
	if !nextAttemptAt.IsZero() {
		state.NextAttemptAt = timestamppb.New(nextAttemptAt)
	}
	occurred, err := time.Parse(time.RFC3339Nano, occurredAt)
	if err != nil {
		return nil, err
	}
	event.OccurredAt = timestamppb.New(occurred)
	if lastAttempt != nil {
		state.Attempt, err = decodeAttempt(lastAttempt)
	}
	return d, err
}

func decodeAttempt(encoded []byte) (*hookferryv1.Attempt, error) {
	attempt := &hookferryv1.Attempt{}
	return attempt, proto.Unmarshal(encoded, attempt)
}

func scanAttempt(rows *sql.Rows) (*hookferryv1.Attempt, error) {
	encoded, err := scanValue[[]byte](rows)
	if err != nil {
		return nil, err
	}
	return decodeAttempt(encoded)
}

// Delivery finds one of a tenant's deliveries, with its payload and all its attempts.
func (s *Store) Delivery(ctx context.Context, tenant, id string) (*Delivery, error) {
	d, err := queryOne(ctx, s.reader, scanDelivery, selectDeliveries+`AND d.id = $1 AND d.tenant = $2`, id, tenant)
	if err != nil {
		return nil, err
	}
	if d.Event.Data, err = s.Payload(ctx, d.EventRef); err != nil {
		return nil, err
	}
	d.Attempts, err = queryAll(ctx, s.reader, scanAttempt, `SELECT attempt FROM attempts a WHERE delivery_id = $1
		AND delivered = (SELECT max(delivered) FROM attempts WHERE delivery_id = $1 AND number = a.number) ORDER BY number`, id)
	if err != nil {
		return nil, fmt.Errorf("read the attempts of %s: %w", id, err)
	}
	return d, nil
}

// Payload returns an event's data.
func (s *Store) Payload(ctx context.Context, eventRef string) ([]byte, error) {
	return queryOne(ctx, s.reader, scanValue[[]byte], `SELECT data FROM events WHERE ref = $1`, eventRef)
}

// DeliveriesByID returns, newest first and without payloads, those of the deliveries that are complete.
func (s *Store) DeliveriesByID(ctx context.Context, deliveryIDs []string) ([]*Delivery, error) {
	if len(deliveryIDs) == 0 {
		return nil, nil
	}
	var args arguments
	query := selectDeliveries + `AND d.id IN (` + args.bindAll(deliveryIDs) + `) ORDER BY d.id DESC`
	return queryAll(ctx, s.reader, scanDelivery, query, args...)
}
