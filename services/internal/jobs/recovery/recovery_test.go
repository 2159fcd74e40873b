package recovery_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kadm"
	"google.golang.org/protobuf/types/known/timestamppb"
	"modernc.org/sqlite"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/jobs/recovery"
	"github.com/hookferry/hookferry/services/internal/kafka/kafkatest"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/storage/store"
	"github.com/hookferry/hookferry/services/internal/storage/storetest"
)

// searchTime is longer than a lease.
const searchTime = 10 * time.Second

func init() {
	sqlite.MustRegisterScalarFunction("pause", 0, func(*sqlite.FunctionContext, []driver.Value) (driver.Value, error) {
		time.Sleep(searchTime)
		return true, nil
	})
}

// fixture has a job for an endpoint that missed one delivery.
type fixture struct {
	*store.Store
	path   string
	job    *controldb.Recovery
	missed *deliverylog.Delivery
}

func newFixture(t *testing.T) fixture {
	t.Helper()
	path, now := filepath.Join(t.TempDir(), "test.db"), time.Now()
	s, err := store.OpenSQLite(path, false)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	require.NoError(t, s.Migrate(t.Context()))
	e := &endpoint.Endpoint{ID: ids.Endpoint.New(now), Tenant: "acme"}
	require.NoError(t, storetest.AddEndpoint(t.Context(), s.Endpoints, e))
	require.NoError(t, s.Log.Project(t.Context(), []*hookferryv1.LogEntry{{
		EventRef:   ids.Ref.New(now),
		Event:      &hookferryv1.Event{Tenant: e.Tenant, Type: "order.paid", Id: "missed", OccurredAt: timestamppb.New(now), Data: []byte("{}")},
		Deliveries: []*hookferryv1.DeliveryState{{Id: ids.Delivery.New(now), EndpointId: e.ID, Status: delivery.Skipped}},
	}}))
	job := &controldb.Recovery{ID: ids.Recovery.New(now), Tenant: e.Tenant, EndpointID: e.ID, Status: controldb.JobRunning, Rate: 100}
	require.NoError(t, s.Recoveries.Create(t.Context(), job))
	logged, err := s.Log.List(t.Context(), deliverylog.Filter{Tenant: e.Tenant}, storage.Page{Limit: 1})
	require.NoError(t, err)
	return fixture{s, path, job, logged.Items[0]}
}

// claimFunc decides every claim on a replay.
type claimFunc func() bool

func grantAll() bool { return true }

func (grant claimFunc) ClaimReplays(_ context.Context, _ string, deliveryIDs ...string) ([]bool, error) {
	return slices.Repeat([]bool{grant()}, len(deliveryIDs)), nil
}

func (f fixture) config(b *kafkatest.Broker, claims claimFunc) recovery.Config {
	return recovery.Config{
		Kafka: b.Writer, Recoveries: f.Recoveries, Endpoints: f.Endpoints, Cancellations: f.Cancellations, DeliveryLog: f.Log, Claims: claims, Log: b.Log,
	}
}

func (f fixture) exec(t *testing.T, statements string) {
	t.Helper()
	db, err := sql.Open("sqlite", f.path+"?_pragma=busy_timeout(10000)")
	require.NoError(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), statements)
	require.NoError(t, err)
}

func TestARecoveryFinishesThoughEachSearchOutlastsItsLease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(30 * 365 * 24 * time.Hour) // Virtual time starts in 2000, which is too early for an id.
		f, b := newFixture(t), kafkatest.Fake(t)
		f.exec(t, `ALTER TABLE streams RENAME TO quick; CREATE VIEW streams AS SELECT * FROM quick WHERE (SELECT pause())`)
		for range 2 {
			kafkatest.Start(t, func(ctx context.Context) error {
				return recovery.Run(ctx, f.config(b, grantAll))
			})
		}

		// The test does the projector's part.
		logged := b.Read(t, b.Prefix.Log(), 1)[0]
		f.exec(t, `UPDATE deliveries SET replayed = 1`)
		require.NoError(t, b.Admin().CommitAllOffsets(t.Context(), b.Prefix.Group(topics.Projector), kadm.OffsetsFromRecords(*logged)))

		time.Sleep(10 * searchTime)
		job, err := f.Recoveries.Get(t.Context(), f.job.Tenant, f.job.ID)
		require.NoError(t, err)
		assert.Equal(t, controldb.JobCompleted, job.Status)
		assert.EqualValues(t, 1, job.Replayed)
	})
}
