package repair_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/jobs/repair"
	"github.com/hookferry/hookferry/services/internal/kafka"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/redis"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// fixture has a worker for repairs, and none of the services.
type fixture struct {
	*control.Operations
	Store  *store.Store
	Kafka  *kafka.Writer
	broker *kafkatest.Broker
	// redis is set by the tests that need it, because it cannot run in virtual time.
	redis *redis.Store
}

func newFixture(t *testing.T) fixture {
	t.Helper()
	b := kafkatest.Fake(t)
	s := storetest.SQLite(t)
	return fixture{control.New(control.Config{Kafka: b.Writer, Store: s, Log: b.Log}), s, b.Writer, b, nil}
}

func (f fixture) work(ctx context.Context) error {
	return repair.Run(ctx, repair.Config{
		Kafka: f.Kafka, DeliveryLog: f.Store.Log, Backlog: f.Store.Backlog, KeyQueue: f.Store.KeyQueue,
		Endpoints: f.Store.Endpoints, Redis: f.redis, Repairs: f.Store.Repairs, DeadLetters: f.Store.DeadLetters,
		Cancellations: f.Store.Cancellations, Sources: f.Store.Sources, Retention: time.Hour, Log: f.broker.Log,
	})
}

func (f fixture) start(t *testing.T, request controldb.RepairRequest) string {
	t.Helper()
	job, err := f.Repairs.Start(t.Context(), request)
	require.NoError(t, err)
	return job.ID
}

// waitForText waits for a job's status or note to contain text.
func (f fixture) waitForText(t *testing.T, id, text string) {
	t.Helper()
	require.Eventually(t, func() bool {
		job, err := f.Repairs.Get(t.Context(), id)
		return err == nil && strings.Contains(string(job.Status)+job.Note, text)
	}, kafkatest.Timeout, 10*time.Millisecond, text)
}

// replayAt is a delivery that was created at one time, of an event that arrived at another.
func replayAt(created, arrived time.Time, tenant string) *hookferryv1.Delivery {
	return &hookferryv1.Delivery{Id: ids.Delivery.New(created), EventRef: ids.Ref.New(arrived), Event: &hookferryv1.Event{Tenant: tenant}}
}

func TestACancellationHoldsWhileTheLogIsBehind(t *testing.T) {
	f, ago := newFixture(t), func(hours time.Duration) time.Time { return time.Now().Add(-hours * time.Hour) }
	require.NoError(t, f.Kafka.Write(t.Context(), &kgo.Record{Topic: f.Kafka.Prefix.Log()}))
	kafkatest.Start(t, f.work)
	for _, tenant := range []string{"dry", "first", "second"} {
		request := controldb.RepairRequest{Kind: controldb.RepairCancel, Since: ago(5), Until: ago(2), Tenant: tenant, DryRun: tenant == "dry"}
		f.waitForText(t, f.start(t, request), "waiting for the projector")
	}
	cancellations, err := f.Store.Cancellations.All(t.Context())
	require.NoError(t, err)
	assert.False(t, cancellations.Cover(replayAt(ago(3), ago(3), "dry")))
	assert.True(t, cancellations.Cover(replayAt(ago(3), ago(3), "first")))
	assert.True(t, cancellations.Cover(replayAt(ago(3), ago(3), "second")))

	assert.False(t, cancellations.Cover(replayAt(ago(3), ago(6), "first")), "an older event that was replayed in the span")
	assert.True(t, cancellations.Cover(replayAt(ago(1), ago(3), "first")), "a bad event that was replayed after the span")
	assert.False(t, cancellations.Cover(replayAt(ago(0), ago(3), "first")), "a bad event that is replayed after the repair")
}

func TestARequeueWaitsForARebuild(t *testing.T) {
	f := newFixture(t)
	requeue := f.start(t, controldb.RepairRequest{Kind: controldb.RepairRequeue})
	rebuild := f.start(t, controldb.RepairRequest{Kind: controldb.RepairRebuild})
	_, err := f.Store.Repairs.Acquire(t.Context(), rebuild, time.Now(), controldb.Lease{Worker: "elsewhere", Until: time.Now().Add(time.Hour)})
	require.NoError(t, err)
	kafkatest.Start(t, f.work)
	f.waitForText(t, requeue, "waiting for the repair "+rebuild)
	_, err = f.Repairs.Cancel(t.Context(), rebuild)
	require.NoError(t, err)
	f.waitForText(t, requeue, "completed")
}
