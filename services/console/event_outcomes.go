package console

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/routing"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/web"
)

// listedDeliveries is how many of an endpoint's deliveries its row lists.
const listedDeliveries = 5

// outcomeRow is what became of an event at one endpoint.
type outcomeRow struct {
	control.EndpointOutcome
	Name, EndpointHref string
	// Standing is nil if the endpoint has no delivery. Reason then says why.
	Standing *web.DeliveryView
	Reason   string
	// Listed is the newest deliveries, and Unlisted counts the others.
	Listed   []web.DeliveryView
	Unlisted int64
}

func (req *request) outcomeRows(story *control.Story, outcomes []control.EndpointOutcome) []outcomeRow {
	viewer := req.viewer(story.Event.GetTenant())
	var standing []*deliverylog.Delivery
	for _, o := range outcomes {
		if d := o.Standing(); d != nil {
			standing = append(standing, d)
		}
	}
	waits, rows := viewer.Waits(req.ctx, standing), make([]outcomeRow, len(outcomes))
	for i, o := range outcomes {
		row := outcomeRow{EndpointOutcome: o, Name: web.DeletedEndpoint, Reason: story.Reason(o)}
		if o.Endpoint != nil {
			row.Name, row.EndpointHref = o.Endpoint.Label(), base+endpointPath(o.Endpoint.Tenant, o.Endpoint.ID)
		}
		if d := o.Standing(); d != nil {
			row.Standing = new(viewer.Delivery(d, o.Endpoint))
			row.Standing.Wait = waits[d.State.GetId()]
		}
		for _, d := range o.Deliveries[:min(len(o.Deliveries), listedDeliveries)] {
			row.Listed = append(row.Listed, viewer.Delivery(d, o.Endpoint))
		}
		row.Unlisted = int64(len(o.Deliveries) - len(row.Listed))
		rows[i] = row
	}
	return rows
}

var causeBadges = map[routing.Cause]web.Badge{
	routing.CreatedLater:  web.Idle("Created later"),
	routing.HiddenType:    web.Idle("Hidden type"),
	routing.NotSubscribed: web.Idle("Not subscribed"),
	routing.FilteredOut:   web.Idle("Filtered out"),
	routing.FilterNotRun:  web.Idle("No delivery"),
	routing.Unknown:       web.Warn("No delivery"),
}

func (r outcomeRow) Badge() web.Badge {
	if r.Standing != nil {
		return r.Standing.Badge()
	}
	return causeBadges[r.Cause]
}

func (r outcomeRow) ShowsSubscription() bool { return r.BySettings == routing.NotSubscribed }
func (r outcomeRow) FilterNotRun() bool      { return r.BySettings == routing.FilterNotRun }
func (r outcomeRow) ShowsFilter() bool {
	return r.BySettings == routing.FilteredOut || r.FilterNotRun()
}

// MayArriveTwice reports whether fan-out may still make a delivery of its own.
func (r outcomeRow) MayArriveTwice() bool { return r.Cause == routing.Unknown && !r.Changed }

// tallyOf counts the outcomes by their status.
func tallyOf(outcomes []control.EndpointOutcome) (tally []web.Badge) {
	counts := map[web.Badge]int64{}
	for _, o := range outcomes {
		badge := web.Idle("Not sent")
		if d := o.Standing(); d != nil {
			badge = web.DeliveryView{Delivery: d}.Badge()
		}
		if counts[badge]++; !slices.Contains(tally, badge) {
			tally = append(tally, badge)
		}
	}
	for i, badge := range tally {
		tally[i].Text = fmt.Sprintf("%s: %s", badge.Text, humanize.Comma(counts[badge]))
	}
	return tally
}
