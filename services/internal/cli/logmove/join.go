package logmove

import (
	"context"
	"errors"
	"time"

	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/store"
)

// quietPolls is for how many seconds no replica may have reported that it lacks ClickHouse's URL. A replica that is overlooked
// cannot split the log, but it stops.
const quietPolls = int((3*store.ReportInterval + store.StageLease) / time.Second)

var errOccupied = errors.New("the database in ClickHouse already has deliveries, perhaps from an earlier copy or another installation. " +
	"Drop it or name another in --clickhouse-url. If they are this installation's and must be kept, add --merge")

// join returns once every replica writes to both engines.
func (m Mover) join(ctx context.Context, stage controldb.LogStage, merge bool) (controldb.LogStage, error) {
	if !stage.WritesClickHouse() {
		if err := m.begin(ctx, stage, merge); err != nil {
			return "", err
		}
		stage = controldb.Joining
	}
	if err := m.Store.PrepareClickHouse(ctx, true); err != nil || stage != controldb.Joining {
		return stage, err
	}
	m.say("Now restart every api, sender and projector with --clickhouse-url, one by one. The copy starts when none runs without it.")
	if err := m.awaitReplicas(ctx); err != nil {
		return "", err
	}
	m.say("Every replica writes to both engines. Copying what they wrote before.")
	return controldb.Copying, m.advance(ctx, controldb.Joining, controldb.Copying)
}

func (m Mover) begin(ctx context.Context, from controldb.LogStage, merge bool) error {
	if err := m.Store.ClickHouse.Migrate(ctx); err != nil {
		return err
	}
	tenant, err := m.Store.ClickHouse.NextTenant(ctx, "")
	if err != nil && !errors.Is(err, storage.ErrNotFound) {
		return err
	}
	if tenant != "" && !merge {
		return errOccupied
	}
	return m.advance(ctx, from, controldb.Joining)
}

// awaitReplicas counts polls and not time, so that an outage of PostgreSQL, in which no replica can report, is not taken for quiet.
func (m Mover) awaitReplicas(ctx context.Context) error {
	var said time.Time
	for quiet, reports := 0, int64(-1); quiet < quietPolls; quiet++ {
		location, err := m.location(ctx)
		if err != nil {
			return err
		}
		if location.Stage != controldb.Joining {
			return controldb.ErrStageChanged
		}
		if reports >= 0 && location.Reports != reports {
			if quiet = 0; time.Since(said) > progressInterval {
				m.say("Waiting: %s still runs without --clickhouse-url.", location.LastReporter)
				said = time.Now()
			}
		}
		reports = location.Reports
		if !background.Sleep(ctx, time.Second) {
			return ctx.Err()
		}
	}
	return nil
}
