package recovery_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/jobs/recovery"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// removingLog removes a payload at the last moment before it is read.
type removingLog struct{ deliverylog.Log }

func (l removingLog) Payloads(ctx context.Context, eventRefs []string, maxBytes int) ([][]byte, error) {
	if err := l.RemovePayloads(ctx, "acme", eventRefs); err != nil {
		return nil, err
	}
	return l.Log.Payloads(ctx, eventRefs, maxBytes)
}

func TestARecoveryNeitherSendsNorCountsAnEventThatLosesItsPayloadMeanwhile(t *testing.T) {
	withoutProjector(t, func(t *testing.T, f fixture, b *kafkatest.Broker) {
		config := f.config(b, grantAll)
		config.DeliveryLog = removingLog{f.Log}
		kafkatest.Start(t, func(ctx context.Context) error { return recovery.Run(ctx, config) })
		time.Sleep(10 * time.Second)

		job, err := f.Recoveries.Get(t.Context(), f.job.Tenant, f.job.ID)
		require.NoError(t, err)
		assert.Equal(t, controldb.JobCompleted, job.Status)
		assert.Zero(t, job.Replayed+job.Total)
		assert.Zero(t, queued(b))
	})
}
