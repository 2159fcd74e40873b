package sender

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAStallTaintsOnlyTheRequestsThatItInterrupted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		before := time.Now()
		p := &stallDetector{last: before}
		for range 100 {
			time.Sleep(heartbeatInterval)
			p.heartbeat(t.Context())
		}
		assert.False(t, p.stalledSince(before))

		time.Sleep(2 * minStall)
		assert.True(t, p.stalledSince(before), "before the next beat")
		p.heartbeat(t.Context())
		assert.True(t, p.stalledSince(before), "after it")
		assert.False(t, p.stalledSince(time.Now()))
	})
}
