package control

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// Diagnosis is a dead letter with what can be done about it, or with what became of it.
type Diagnosis struct {
	DeadLetter
	// Forecast and Correctable are zero once the letter has been published again.
	Forecast    Forecast
	Correctable bool
	// SuccessorID is the dead letter that its record became, if it failed again.
	SuccessorID string
	// PredecessorID is the dead letter that its record was published from, if the principal may see the headers.
	PredecessorID string

	// eventID is the id that its event has if it was accepted.
	eventID string
	tenants []string
}

// Diagnose returns a dead letter with its whole record, and its forecast or its successor.
func (dl *DeadLetters) Diagnose(ctx context.Context, id string) (Diagnosis, error) {
	letter, err := dl.stored(ctx, id)
	if err != nil {
		return Diagnosis{}, err
	}
	d, forecast := Diagnosis{DeadLetter: dl.show(ctx, letter)}, dl.forecast(ctx, letter)
	d.PredecessorID = topics.RepublishedFrom(d.Headers)
	if letter.RepublishedAt.IsZero() {
		d.Forecast, d.Correctable = forecast, dl.whyNotCorrectable(letter) == ""
		return d, nil
	}
	d.eventID, d.tenants = resultingEvent(letter, forecast.event)
	if d.SuccessorID, err = dl.store.Successor(ctx, id); errors.Is(err, storage.ErrNotFound) {
		err = nil
	}
	return d, err
}

// resultingEvent names the event that a letter becomes when it is published again. read is nil if the record would fail now.
func resultingEvent(letter controldb.DeadLetter, read *hookferryv1.Event) (id string, tenants []string) {
	derivedID := topics.RepublishedEventID(letter.ID)
	switch {
	case letter.CorrectedEventID != "":
		return letter.CorrectedEventID, letter.CorrectedTenants
	case read == nil:
		held := letter.Event()
		return cmp.Or(held.ID, derivedID), held.Tenants
	case eventrule.IsShared(read):
		return cmp.Or(read.GetId(), derivedID), read.GetTenants()
	}
	// A source's mapping may find other names now than when the record failed.
	return cmp.Or(read.GetId(), derivedID), []string{read.GetTenant()}
}

// Events returns the first few of the events that the log has from a dead letter that was published again: one for each tenant.
func (dl *DeadLetters) Events(ctx context.Context, d Diagnosis) ([]*deliverylog.Event, error) {
	// slack covers the time between publishing and marking, and the difference between our clock and Kafka's.
	const limit, slack = 10, time.Minute
	if d.eventID == "" || d.SuccessorID != "" {
		return nil, nil
	}
	tenant := ""
	if len(d.tenants) == 1 {
		tenant = d.tenants[0]
	}
	found, err := dl.deliveryLog.Events(ctx, d.eventID, tenant, storage.Page{Before: ids.Ref.Floor(d.RepublishedAt.Add(slack)), Limit: limit})
	// A producer may have used the id before, or for another tenant.
	first := max(ids.Ref.Floor(d.Timestamp), ids.Ref.Floor(d.RepublishedAt.Add(-slack)))
	return slices.DeleteFunc(found.Items, func(e *deliverylog.Event) bool {
		return e.Ref < first || len(d.tenants) > 0 && !slices.Contains(d.tenants, e.Tenant)
	}), err
}
