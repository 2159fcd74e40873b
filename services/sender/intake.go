package sender

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/kafka/consumer"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// handle decodes one poll's records and adds them to their lanes.
func (s *sender) handle(ctx context.Context, tasks []*consumer.Task) {
	// The log comes first, so that a retry which it drops takes no claim.
	jobs := s.dropDuplicates(ctx, s.dropSuperseded(ctx, s.decode(tasks)))
	// Refresh after the poll, so that a replay finds its endpoint enabled if the Enable came first.
	s.endpoints.refreshFor(ctx, jobs)
	s.backlog.sweepNew(ctx)
	s.lanes.add(s.dropCancelled(jobs))
}

func (s *sender) decode(tasks []*consumer.Task) []job {
	jobs, now := make([]job, 0, len(tasks)), time.Now()
	for _, task := range tasks {
		if d, err := topics.DecodeDelivery(task.Value); err == nil {
			jobs = append(jobs, job{delivery: d, owner: task.Assignment(), task: task, offset: task.Offset, since: now, size: len(d.GetEvent().GetData())})
		} else if task.Begin() {
			batch := s.Kafka.NewBatch(task.Context())
			batch.AddDeadLetter(task.Record, err)
			batch.Then(task.Done)
		}
	}
	return jobs
}

func endpointsOf(jobs []job) []string {
	var endpointIDs []string
	seen := map[string]bool{}
	for _, j := range jobs {
		if id := j.delivery.GetEndpointId(); !seen[id] {
			seen[id] = true
			endpointIDs = append(endpointIDs, id)
		}
	}
	return endpointIDs
}
