package control

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
)

// maxLoggedLeases is how many of a delivery's expired leases the log shows as attempts.
const maxLoggedLeases = 10

// handedOutEntry is the log entry of an attempt that has no outcome yet. It waits in the delivery's row, so that the log gets the request
// as the consumer got it, whatever happens to the endpoint meanwhile.
func handedOutEntry(d *hookferryv1.Delivery, request *hookferryv1.AttemptRequest, at time.Time) *hookferryv1.LogEntry {
	state := delivery.Queued(d)
	state.AttemptCount = d.GetAttempt()
	state.Attempt = &hookferryv1.Attempt{Number: d.GetAttempt(), StartedAt: timestamppb.New(at), Request: request}
	return delivery.LogEntry(d, state)
}

func endAttempt(state *hookferryv1.DeliveryState, at time.Time) {
	state.Attempt.DurationMs = min(max(at.Sub(state.GetAttempt().GetStartedAt().AsTime()).Milliseconds(), 0), math.MaxInt32)
}

func markAcknowledged(state *hookferryv1.DeliveryState, at time.Time) {
	endAttempt(state, at)
	state.Status, state.NextAttemptAt = delivery.Delivered, nil
	state.Attempt.Response = &hookferryv1.AttemptResponse{Status: http.StatusOK, Body: "acknowledged"}
}

func markLeaseExpired(state *hookferryv1.DeliveryState, at time.Time) {
	endAttempt(state, at)
	state.NextAttemptAt = timestamppb.New(at)
	state.Attempt.ErrorKind = hookferryv1.AttemptError_ATTEMPT_ERROR_TIMEOUT
	state.Attempt.Error = "the consumer received the delivery, but did not acknowledge it within the lease"
}

// eachHandedOut gives visit the entries of those deliveries that wait for an acknowledgement, in batches of a bounded size.
func (p *Pulls) eachHandedOut(ctx context.Context, e *endpoint.Endpoint, deliveryIDs []string, visit func([]*hookferryv1.LogEntry) error) error {
	for more := len(deliveryIDs) > 0; more; {
		var found []keyqueue.HandedOut
		err := p.query(ctx, e.Tenant, func(ctx context.Context) (err error) {
			found, more, err = p.queue.HandedOut(ctx, e.ID, deliveryIDs, pullBytes)
			return err
		})
		if err != nil || len(found) == 0 {
			return err
		}
		entries, seen := make([]*hookferryv1.LogEntry, len(found)), map[string]bool{}
		for i, one := range found {
			if entries[i], err = topics.DecodeLogEntry(one.Entry); err != nil {
				return fmt.Errorf("read what was handed out of %s: %w", one.DeliveryID, err)
			}
			seen[one.DeliveryID] = true
		}
		if err := visit(entries); err != nil {
			return err
		}
		deliveryIDs = slices.DeleteFunc(deliveryIDs, func(id string) bool { return seen[id] })
	}
	return nil
}

// logExpiredLeases logs the attempts that the given leases are about to replace. None of them counts against the endpoint.
func (p *Pulls) logExpiredLeases(ctx context.Context, e *pullEndpoint, leases []keyqueue.Lease) error {
	var deliveryIDs []string
	expired := map[string]keyqueue.Row{}
	for _, lease := range leases {
		if lease.Attempt > 1 && lease.Attempt <= maxLoggedLeases+1 {
			deliveryIDs, expired[lease.DeliveryID] = append(deliveryIDs, lease.DeliveryID), lease.Row
		}
	}
	return p.eachHandedOut(ctx, e.Endpoint, deliveryIDs, func(entries []*hookferryv1.LogEntry) error {
		var records []*kgo.Record
		for _, entry := range entries {
			state := entry.GetDeliveries()[0]
			// Otherwise it is of a lease that was released, or that another replica has just taken.
			if row := expired[state.GetId()]; state.GetAttemptCount() == row.Attempt-1 {
				markLeaseExpired(state, row.DueAt)
				records = append(records, p.kafka.Prefix.LogRecord(entry))
			}
		}
		return produce(ctx, p.kafka, records...)
	})
}

// logAndApply removes rows only once Kafka has their outcome. It wakes a poll if that lets the next of a key through.
func (p *Pulls) logAndApply(ctx context.Context, e *endpoint.Endpoint, records []*kgo.Record, changes keyqueue.Changes) error {
	if err := produce(ctx, p.kafka, records...); err != nil {
		return err
	}
	return p.query(ctx, e.Tenant, func(ctx context.Context) error {
		applied, err := p.queue.Apply(ctx, changes)
		if err == nil && len(applied[e.ID].Emptied) < len(changes.Remove)+len(changes.End) {
			p.announce(e.ID)
		}
		return err
	})
}
