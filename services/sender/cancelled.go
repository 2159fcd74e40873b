package sender

import (
	"slices"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
)

// dropCancelled ends the cancelled jobs before they join a lane, where they would wait behind others while it is paused or
// held. An ordered job goes on, because it may have a row in the key queue.
func (s *sender) dropCancelled(jobs []job) []job {
	cancellations := s.EndpointCache.Cancellations()
	return slices.DeleteFunc(jobs, func(j job) bool {
		if j.delivery.GetOrdered() || !cancellations.Cover(j.delivery) {
			return false
		}
		if j.task.Begin() {
			withheldFor[delivery.Cancelled].Inc()
			batch := s.Kafka.NewBatch(j.task.Context())
			batch.Add(s.Kafka.Prefix.LogRecord(delivery.CancelledEntry(j.delivery)))
			batch.Then(j.task.Done)
		}
		return true
	})
}
