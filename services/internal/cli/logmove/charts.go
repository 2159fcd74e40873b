package logmove

import (
	"context"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

const (
	// chartHistory is how long hourly rollups are kept.
	chartHistory      = 32 * 24 * time.Hour
	endpointsPerQuery = 50
)

// copyCharts copies the hourly totals. Those of the copied attempts are there already, but the charts outlive a short retention.
func (m Mover) copyCharts(ctx context.Context) error {
	var endpointIDs []string
	err := m.retry(ctx, "list the endpoints", func(ctx context.Context) (err error) {
		endpointIDs, err = m.Store.Endpoints.LiveIDs(ctx)
		return err
	})
	if err != nil {
		return err
	}
	m.say("Copying the history of the charts.")
	from, _ := m.Store.Engines()
	chunks := append(slices.Collect(slices.Chunk(endpointIDs, endpointsPerQuery)), []string{deliverylog.AllEndpoints})
	for _, chunk := range chunks {
		err := m.retry(ctx, "copy the charts", func(ctx context.Context) error {
			now := time.Now()
			rollups, err := from.Rollups(ctx, chunk, time.Hour, now.Add(-chartHistory), now)
			if err != nil || len(rollups) == 0 {
				return err
			}
			return m.Store.ClickHouse.ImportRollups(ctx, rollups)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
