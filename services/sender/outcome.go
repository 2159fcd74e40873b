package sender

import (
	"context"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
)

// writeOutcome produces the log entry, and the retry or notice if there is one. It finishes the job once Kafka has acknowledged
// them. An ordered job's retry goes to the key queue instead, where it holds up its key.
func (s *sender) writeOutcome(ctx context.Context, j job, step delivery.Step) {
	batch := s.Kafka.NewBatch(ctx)
	var finish func()
	var isAwaited bool
	if j.key != nil {
		j.rejoinWindow()
		finish, isAwaited = s.lanes.recordOutcome(j, step)
	} else if finish, isAwaited = s.finisher(j), j.isAwaited(); step.Retry != nil {
		batch.Add(s.Kafka.Prefix.RetryRecord(step.Retry, step.Delay))
	}
	if entry := s.Kafka.Prefix.LogRecord(delivery.LogEntry(j.delivery, step.State)); isAwaited {
		batch.Add(entry)
	} else {
		batch.AddDeferred(entry, j.size+len(step.State.GetAttempt().GetRequest().GetBody()))
	}
	if notice.ReportsFailure(j.delivery, step.State) && len(s.EndpointCache.Subscribers(notice.Tenant, notice.DeliveryFailed)) > 0 {
		batch.Add(s.Kafka.Prefix.EventRecord(notice.AboutDelivery(j.delivery, step.State)))
	}
	batch.Then(finish)
}

// finisher returns what finishes a job that is outside the order.
func (s *sender) finisher(j job) func() {
	if j.parked() {
		return func() { s.lanes.finishParked(j) }
	}
	j.rejoinWindow()
	return j.task.Done
}
