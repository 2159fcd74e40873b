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

// watched is how many of the newest deliveries are followed.
const watched = 100

// narrator prints what the delivery log shows, as it changes.
type narrator struct {
	*demo
	began time.Time
	// told is the last thing said of each delivery that is followed.
	told         map[string]string
	toldRecovery bool
}

func newNarrator(d *demo) *narrator { return &narrator{demo: d, began: time.Now()} }

func (n *narrator) say(format string, args ...any) { _, _ = fmt.Fprintf(n.Out, format, args...) }

func (n *narrator) introduce(portalURL string) {
	n.say(`The tenant %[1]q has three endpoints: one healthy, one flaky and one dead. Events trickle in for an hour.
Watch the flaky one get its retries, and the dead one be disabled. Its partner sees that in the portal:

  %[3]s

Meanwhile, in another terminal:

  # Publish an event
  %[2]s/v1/events -d '{"tenant":"%[1]s","type":"order.paid","data":{"total":1999}}'
  # Read the delivery log
  %[2]s/v1/tenants/%[1]s/deliveries
  # See how the endpoints are doing
  %[2]s/v1/tenants/%[1]s/endpoints

`, tenant, n.curl(), portalURL)
}

func (n *narrator) curl() string {
	return fmt.Sprintf(`curl -H "Authorization: Bearer %s" %s`, n.APIKey, n.APIURL)
}

func (n *narrator) tellNews(ctx context.Context) {
	newest, err := n.Control.Deliveries.List(ctx, deliverylog.Filter{Tenant: tenant, Since: n.began}, storage.Page{Limit: watched})
	if err != nil {
		return
	}
	told := map[string]string{}
	var disabled bool
	for _, d := range slices.Backward(newest.Items) {
		id, news := d.State.GetId(), describe(d)
		if told[id] = news; news != n.told[id] {
			n.say("%s  %-8s %-14s %s\n", time.Now().Format(time.TimeOnly), n.receiverOf(d), d.Event.GetType(), news)
		}
		if d.State.GetReason() == delivery.EndpointDisabled && n.receiverOf(d) == dead {
			disabled = true
		}
	}
	n.told = told
	if disabled && !n.toldRecovery {
		n.toldRecovery = true
		n.tellRecovery()
	}
}

func (n *narrator) tellRecovery() {
	n.say(`
The dead endpoint is disabled, because too many attempts in a row failed. Nothing is lost. Bring it back:

  # Repair the receiver
  curl -X POST %[1]s
  # Then follow the steps in the portal. Or from here: test it, enable it, and replay what it missed
  %[2]s/endpoints/%[3]s/test -X POST
  %[2]s/endpoints/%[3]s/enable -X POST
  %[2]s/endpoints/%[3]s/recover -d '{"since":"%[4]s"}'

`, n.receiversURL+repairPath, n.curl()+"/v1/tenants/"+tenant, n.endpointIDs[dead], n.began.UTC().Format(time.RFC3339))
}

func (n *narrator) receiverOf(d *deliverylog.Delivery) string {
	for _, name := range []string{healthy, flaky, dead} {
		if n.endpointIDs[name] == d.State.GetEndpointId() {
			return name
		}
	}
	return "yours"
}

// describe is empty until something has happened to the delivery.
func describe(d *deliverylog.Delivery) string {
	state, attempt := d.State, d.State.GetAttempt()
	answer := delivery.ErrorName(attempt.GetErrorKind())
	if attempt.GetResponse() != nil {
		answer = strconv.Itoa(int(attempt.GetResponse().GetStatus()))
	}
	switch {
	case state.GetReason() == delivery.EndpointDisabled:
		return delivery.StatusName(state.GetStatus()) + ": the endpoint is disabled"
	case attempt == nil:
		return ""
	case state.GetStatus() == delivery.Pending:
		delay := state.GetNextAttemptAt().AsTime().Sub(attempt.GetStartedAt().AsTime()).Round(time.Second)
		return fmt.Sprintf("attempt %d got %s; next in %s", attempt.GetNumber(), answer, delay)
	}
	return fmt.Sprintf("%s on attempt %d (%s)", delivery.StatusName(state.GetStatus()), attempt.GetNumber(), answer)
}
