package sender

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hookferry/hookferry/services/internal/storage/keyqueue"
)

func TestAFloodOfWritesKeepsItsOrderAndDelaysNoOtherEndpoint(t *testing.T) {
	for _, record := range [][]byte{nil, make([]byte, 100_000)} {
		var writes pendingWrites
		for n := range 5000 {
			writes.push(keyQueueOp{row: keyqueue.Row{EndpointID: "flood", Position: int64(n), Record: record}})
		}
		writes.push(keyQueueOp{row: keyqueue.Row{EndpointID: "other"}})
		var flood []int
		for round := 0; !writes.empty(); round++ {
			ops := writes.take()
			assert.Less(t, len(ops)*max(len(record), 2000), 5<<20)
			for _, op := range ops {
				if op.row.EndpointID == "other" {
					assert.Zero(t, round)
				} else {
					flood = append(flood, int(op.row.Position))
				}
			}
		}
		assert.Equal(t, upTo(5000), flood)
		assert.Empty(t, writes.byEndpoint)
	}
}
