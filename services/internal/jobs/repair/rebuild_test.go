package repair_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

func TestARebuildEndsThoughItsRecordsExpireMeanwhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(30 * 365 * 24 * time.Hour) // Virtual time starts in 2000, which is too early for an id.
		f := newFixture(t)
		dead := f.Kafka.Prefix.Dead()
		require.NoError(t, f.broker.Client(t, kgo.RecordPartitioner(kgo.ManualPartitioner())).ProduceSync(t.Context(), &kgo.Record{Topic: dead}).FirstErr())
		id := f.start(t, controldb.RepairRequest{Kind: controldb.RepairRebuild})
		lost := controldb.Lease{Worker: "lost", Until: time.Now()}
		job, err := f.Store.Repairs.Acquire(t.Context(), id, time.Now(), lost)
		require.NoError(t, err)
		job.Cursor = `{"` + dead + `": {"0": {"next": 0, "end": 1}}}`
		require.NoError(t, f.Store.Repairs.Save(t.Context(), job, lost.Worker))
		require.NoError(t, f.broker.Fake.DeleteRecords(dead, 0, 1))

		kafkatest.Start(t, f.work)
		f.waitForText(t, id, "completed")
		job, err = f.Repairs.Get(t.Context(), id)
		require.NoError(t, err)
		assert.Equal(t, []int64{0, 1}, []int64{job.Done, job.Skipped})
	})
}
