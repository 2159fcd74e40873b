package chlog

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/clickhouse"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// A text that is common fills a page from the first small step. Larger steps then spread the fixed cost of a query, as long as each takes
// about grepStepTime: payloads may be a thousand times as large as usual.
const (
	firstGrepStep, maxGrepStep = 2_000, 500_000
	maxGrepGrowth              = 8
	grepStepTime               = 400 * time.Millisecond
)

func (l *Log) Grep(ctx context.Context, text deliverylog.Text, filter deliverylog.Filter, page storage.Page, stop time.Time) (deliverylog.Grepped, error) {
	s := l.newSearch(filter, spanOfPage(page)).narrowedTo(&byText{log: l, text: text, tenant: filter.Tenant})
	fetched, err := s.fetch(ctx, page.FetchLimit(), func() bool { return time.Now().Before(stop) })
	found := deliverylog.Grepped{List: storage.CutPage(fetched, page, idOf)}
	if err == nil && found.Next == "" && !s.done() {
		found.Next, found.StoppedEarly = s.rest.before, len(fetched) < page.Limit
	}
	return found, err
}

// byText narrows a search to the events whose payloads have a text. An empty tenant means all tenants.
type byText struct {
	log    *Log
	text   deliverylog.Text
	tenant string
	// perStep is the size of the last window, which was handed out at steppedAt.
	perStep   int
	steppedAt time.Time
	// target is how long a step should take.
	target time.Duration
	pace   pace
	// events has the last window's matches, if they are few. Once a window has had more, the server keeps them to itself.
	events []address
}

func (n *byText) resize() {
	if n.perStep == 0 {
		n.perStep = firstGrepStep
	} else {
		took := time.Since(n.steppedAt)
		// On a busy or distant server the first step is mostly fixed cost, and may itself take grepStepTime.
		n.target = cmp.Or(n.target, max(grepStepTime, 2*took))
		growth := min(maxGrepGrowth, n.target.Seconds()/took.Seconds())
		n.perStep = min(max(firstGrepStep, int(growth*float64(n.perStep))), maxGrepStep)
	}
	n.steppedAt = time.Now()
}

func (n *byText) nextWindow(ctx context.Context, s span) (span, error) {
	n.resize()
	by := anyRows
	if n.tenant != "" {
		// Events are the work, and counting deliveries would make for small steps after a wide fan-out.
		by = ruler{func(args *clickhouse.Arguments) string { return "kind = 'event' AND scope = " + args.String(n.tenant) }, "bucket"}
	}
	return n.pace.next(ctx, n.log, s, n.perStep, by)
}

func (n *byText) window(ctx context.Context, s span) (window span, err error) {
	if window, err = n.nextWindow(ctx, s); err != nil || len(n.events) > fewEvents {
		return window, err
	}
	var args clickhouse.Arguments
	query := fmt.Sprintf("SELECT scope, id FROM (%s) LIMIT %d", n.matches(&args, window), fewEvents+1)
	n.events, err = clickhouse.QueryAll(ctx, n.log.db, scanAddress, query, args)
	return window, err
}

func (n *byText) where(args *clickhouse.Arguments, window span) string {
	if len(n.events) <= fewEvents {
		return deliveriesOfListed(args, n.events)
	}
	return fmt.Sprintf("%s AND ref IN (SELECT id FROM (%s))", n.tenants(args, window), n.matches(args, window))
}

func (n *byText) tenants(args *clickhouse.Arguments, window span) string {
	if n.tenant == "" {
		return byOwners{}.where(args, window)
	}
	return "scope = " + args.String(n.tenant)
}

// matches selects the address of each event that has the text, and may have a delivery in the window.
func (n *byText) matches(args *clickhouse.Arguments, window span) string {
	return fmt.Sprintf("SELECT scope, id FROM log WHERE %[1]s AND %[3]s UNION ALL SELECT scope, id FROM log WHERE %[2]s AND %[3]s",
		n.inWindow(args, window), eventsIn(linkedFrom(args, n.tenant, window)), n.keptWithText(args))
}

// inWindow selects the rows of the events that have one of the window's stamps.
func (n *byText) inWindow(args *clickhouse.Arguments, window span) string {
	return "kind = 'event' AND " + n.tenants(args, window) + " AND " + window.hasStamp(args, "bucket")
}

// keptWithText ends a WHERE clause, and groups by event. A removed payload stays on disk until the next purge.
func (n *byText) keptWithText(args *clickhouse.Arguments) string {
	return fmt.Sprintf("(slot = %d OR %s) GROUP BY scope, id HAVING NOT %s", removalSlot, n.hasText(args), isRemoved)
}

// hasText agrees with deliverylog.Text.In.
func (n *byText) hasText(args *clickhouse.Arguments) string {
	anchor := "position(lower(body), " + args.String(n.text.Anchor) + ") > 0"
	if n.text.Pattern == "" {
		return anchor
	}
	return anchor + " AND match(body, " + args.String(n.text.Pattern) + ")"
}
