package demo

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// watchedDeliveries is how many of the newest deliveries the reporter follows.
const watchedDeliveries = 100

// reporter polls the portal tenant's deliveries and prints what has changed.
type reporter struct {
	*demo
	startedAt time.Time
	// printed maps a delivery's id to the last description that was printed for it.
	printed         map[string]string
	printedRecovery bool
}

func (r *reporter) printf(format string, args ...any) { _, _ = fmt.Fprintf(r.Out, format, args...) }

func (r *reporter) printIntro(portalURL string) {
	r.printf("The console shows %d shops. Most are healthy, but %s is failing, %s is disabled,\n", len(shops), failingShop, disabledShop)
	if r.offersPull() {
		r.printf("%s has stopped pulling, ", pullingShop)
	}
	r.printf("and %s is paused. Some orders never arrived. Search for one to see why:\n\n", pausedShop)
	for _, lost := range r.lostOrders() {
		r.printf("  %d  %s\n", lost.order, lost.cause)
	}
	r.printf(`
The shops' deliveries from before the start are made up, to fill the charts. All others are really sent.

The tenant %[1]q has a healthy endpoint, a flaky one and a dead one. Events trickle in for an hour.
Watch the flaky one get its retries, and the dead one be disabled. Its partner sees that in the portal:

  %[2]s

`, tenant, portalURL)
	r.printf("The ordered endpoint refuses the first event of order %s. Its page shows that key waiting, while other orders go on.\n", stuckOrder)
	if r.endpointIDs[pulled] != "" {
		r.printf("The pull endpoint's events wait until you fetch them. Its page has the command for that.\n")
	}
	if r.hasVersions() {
		r.printf("The healthy endpoint has a transform, and is on an old payload version. Its page shows what an upgrade would change.\n")
	}
	r.printf(`
To publish an event and read the delivery log, in another terminal:

  %[2]s/v1/events -d '{"tenant":"%[1]s","type":"order.paid","data":{"total":1999}}'
  %[2]s/v1/tenants/%[1]s/deliveries

`, tenant, r.curl())
}

func (r *reporter) curl() string {
	return fmt.Sprintf(`curl -H "Authorization: Bearer %s" %s`, r.APIKey, r.APIURL)
}

func (r *reporter) printChanges(ctx context.Context) {
	newest, err := r.Control.Deliveries.List(ctx, deliverylog.Filter{Tenant: tenant, Since: r.startedAt}, storage.Page{Limit: watchedDeliveries})
	if err != nil {
		return
	}
	printed := map[string]string{}
	var disabled bool
	for _, d := range slices.Backward(newest.Items) {
		id, description := d.State.GetId(), describe(d)
		if printed[id] = description; description != r.printed[id] {
			r.printf("%s  %-8s %-14s %s\n", time.Now().Format(time.TimeOnly), r.receiverOf(d), d.Event.GetType(), description)
		}
		if d.State.GetReason() == delivery.EndpointDisabled && r.receiverOf(d) == dead {
			disabled = true
		}
	}
	r.printed = printed
	if disabled && !r.printedRecovery {
		r.printedRecovery = true
		r.printRecoverySteps()
	}
}

func (r *reporter) printRecoverySteps() {
	r.printf(`
The dead endpoint is disabled, because too many attempts in a row failed. Nothing is lost. Bring it back:

  # Repair the receiver
  curl -X POST %[1]s
  # Then follow the steps in the portal. Or from here: test it, enable it, and replay what it missed
  export HOOKFERRY_URL=%[5]s HOOKFERRY_API_KEY=%[6]s
  %[2]s test %[3]s
  %[2]s enable %[3]s
  %[2]s recover %[3]s --since=%[4]s

`, r.receiversURL+repairPath, r.Program, r.endpointIDs[dead], r.startedAt.UTC().Format(time.RFC3339), r.APIURL, r.APIKey)
}

func (r *reporter) receiverOf(d *deliverylog.Delivery) string {
	for _, name := range []string{healthy, flaky, dead, ordered, pulled} {
		if r.endpointIDs[name] == d.State.GetEndpointId() {
			return name
		}
	}
	return "yours"
}

// describe is empty until something has happened to the delivery.
func describe(d *deliverylog.Delivery) string {
	state, attempt := d.State, d.State.GetAttempt()
	result := delivery.ErrorName(attempt.GetErrorKind())
	if attempt.GetResponse() != nil {
		result = strconv.Itoa(int(attempt.GetResponse().GetStatus()))
	}
	switch {
	case state.GetReason() == delivery.EndpointDisabled:
		return delivery.StatusName(state.GetStatus()) + ": the endpoint is disabled"
	case state.GetReason() == delivery.GivenUp:
		return "failed: given up"
	case attempt == nil:
		return ""
	case state.GetStatus() == delivery.Pending:
		delay := state.GetNextAttemptAt().AsTime().Sub(attempt.GetStartedAt().AsTime()).Round(time.Second)
		return fmt.Sprintf("attempt %d got %s; next in %s", attempt.GetNumber(), result, delay)
	}
	return fmt.Sprintf("%s on attempt %d (%s)", delivery.StatusName(state.GetStatus()), attempt.GetNumber(), result)
}
