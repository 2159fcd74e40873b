package sender

import (
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

// pullBatch is how a pull endpoint's jobs are taken. One turn at a time keeps them in the order in which they came.
var pullBatch = endpoint.Batch{MaxEvents: 500, MaxBytes: 1 << 20}

func (p *policy) isPull() bool { return p.endpoint != nil && p.endpoint.Kind == endpoint.Pull }

// queueForPull moves jobs to the key queue, from where the api service hands them out. Ordered jobs go there without a turn.
func (s *sender) queueForPull(jobs []job) {
	ops := make([]keyQueueOp, len(jobs))
	for i, j := range jobs {
		var record []byte
		if j.parked() {
			record = s.Kafka.Prefix.DeliveryRecord(j.delivery).Value
		} else {
			record = j.task.Value
		}
		ops[i] = keyQueueOp{kind: opAdd, row: j.queuedRow(record), owner: j.owner, then: s.finisher(j)}
	}
	s.lanes.request(ops...)
}
