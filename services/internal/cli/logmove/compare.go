package logmove

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/platform/background"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// recent deliveries are left out of the comparison. They were written to both engines, and would hide a difference by arriving between
// the two counts.
const recent = 10 * time.Second

// comparison checks that one log has all that another has. It counts, because to read both logs would take as long as the copy.
type comparison struct {
	from, to deliverylog.Reader
	// expiredBefore returns the time before which to may have removed deliveries.
	expiredBefore func(context.Context) (time.Time, error)
	retry         func(ctx context.Context, what string, step func(context.Context) error) error
	// maxCount keeps each query short. A period that has more is split.
	maxCount int64
	// tries and pause give the writes that are under way time to reach the second engine.
	tries int
	pause time.Duration
}

func (m Mover) compare(ctx context.Context) error {
	c := comparison{retry: m.retry, maxCount: 500_000, tries: 60, pause: time.Second}
	c.from, c.to = m.Store.Engines()
	c.expiredBefore = func(ctx context.Context) (time.Time, error) {
		location, err := m.Store.LogLocation.Read(ctx)
		return location.ExpiredBefore, err
	}
	m.say("Comparing the two logs.")
	var tenants int
	var deliveries int64
	for tenant, reported := "", time.Now(); ; tenants++ {
		var err error
		if tenant, err = c.nextTenant(ctx, tenant); err != nil {
			return err
		} else if tenant == "" {
			break
		}
		count, err := c.tenant(ctx, tenant)
		if err != nil {
			return err
		}
		if deliveries += count; time.Since(reported) > progressInterval {
			m.say("Compared %s deliveries, up to the tenant %s.", humanize.Comma(deliveries), tenant)
			reported = time.Now()
		}
	}
	m.say("ClickHouse has all that PostgreSQL has: %s deliveries of %s.", humanize.Comma(deliveries), english.Plural(tenants, "tenant", ""))
	return nil
}

// nextTenant is empty after the last.
func (c comparison) nextTenant(ctx context.Context, after string) (next string, _ error) {
	err := c.retry(ctx, "list the tenants", func(ctx context.Context) (err error) {
		if next, err = c.from.NextTenant(ctx, after); errors.Is(err, storage.ErrNotFound) {
			return nil
		}
		return err
	})
	return next, err
}

// tenant returns how many deliveries it compared. A delivery never leaves any of these sets of statuses, so a second engine that has every
// entry counts at least as many in each, even under traffic.
func (c comparison) tenant(ctx context.Context, tenant string) (int64, error) {
	filter := deliverylog.Filter{Tenant: tenant, Since: time.UnixMilli(0), Until: time.Now().Add(-recent)}
	all, err := c.period(ctx, filter)
	for _, statuses := range [][]delivery.Status{{delivery.Delivered, delivery.Failed, delivery.Skipped}, {delivery.Delivered}} {
		if filter.Statuses = statuses; err == nil {
			_, err = c.period(ctx, filter)
		}
	}
	return all, err
}

func (c comparison) period(ctx context.Context, filter deliverylog.Filter) (int64, error) {
	var inFrom, found int64
	for previous, try := c.maxCount, 0; try < c.tries; previous, try = inFrom, try+1 {
		err := c.retry(ctx, "count deliveries", func(ctx context.Context) error {
			expired, err := c.expiredBefore(ctx)
			if expired.After(filter.Since) {
				filter.Since = expired
			}
			if err == nil {
				inFrom, err = c.from.Count(ctx, filter, c.maxCount)
			}
			if err == nil && inFrom > 0 && !c.splits(filter, inFrom) {
				found, err = c.to.Count(ctx, filter, c.maxCount)
			}
			return err
		})
		if err != nil {
			return 0, err
		}
		if c.splits(filter, inFrom) {
			return c.halves(ctx, filter)
		}
		// While a backlog is worked off, the second engine may always be a write behind.
		if found >= min(previous, inFrom) {
			return inFrom, nil
		}
		if !background.Sleep(ctx, c.pause) {
			return 0, ctx.Err()
		}
	}
	return 0, fmt.Errorf("ClickHouse lacks deliveries or results of the tenant %s from before %s: a count gave %d there, and %d in PostgreSQL. "+
		"Check that no replica runs an older release, and that no erasure is under way. Then run hookferry log copy --from-start",
		filter.Tenant, filter.Until.UTC().Format(time.RFC3339), found, inFrom)
}

func (c comparison) splits(filter deliverylog.Filter, count int64) bool {
	return count >= c.maxCount && filter.Until.Sub(filter.Since) > 2*time.Millisecond
}

func (c comparison) halves(ctx context.Context, filter deliverylog.Filter) (int64, error) {
	earlier, later := filter, filter
	earlier.Until = filter.Since.Add(filter.Until.Sub(filter.Since) / 2).Truncate(time.Millisecond)
	later.Since = earlier.Until
	first, err := c.period(ctx, earlier)
	if err != nil {
		return 0, err
	}
	second, err := c.period(ctx, later)
	return first + second, err
}
