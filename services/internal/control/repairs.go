package control

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// Repairs starts and cancels bulk repairs. Package repair runs them.
type Repairs struct {
	store       *controldb.Repairs
	deadLetters *DeadLetters
	audit       *Audit
}

const (
	noRepair  = NotFoundError("repair")
	maxReason = 1000
)

// repairFields lists the fields that each kind accepts. Others are rejected, because ignoring a filter would widen the repair.
var repairFields = map[controldb.RepairKind][]string{
	controldb.RepairEnable:    {"since", "until", "tenant", "rate"},
	controldb.RepairCancel:    {"since", "until", "tenant", "event_type"},
	controldb.RepairRepublish: {"since", "until", "tenant", "reason", "dead_letter_id", "group"},
	controldb.RepairRebuild:   {"since"},
	controldb.RepairRequeue:   {"tenant"},
}

// RepairFields names the fields that a kind of repair takes.
func RepairFields(kind controldb.RepairKind) []string { return slices.Clone(repairFields[kind]) }

// Start stores a job, which a replica of the api service then runs.
func (r *Repairs) Start(ctx context.Context, request controldb.RepairRequest) (*controldb.Repair, error) {
	if err := CheckRepair(request); err != nil {
		return nil, err
	}
	now := nextMillisecond()
	request.Since = request.Since.UTC().Truncate(time.Millisecond)
	// Until is never later than the start, or a repair would process its own output.
	request.Until = earliest(cmp.Or(request.Until, now), now).UTC().Truncate(time.Millisecond)
	if request.DeadLetterID != "" {
		if letter, err := r.deadLetters.Get(ctx, request.DeadLetterID); err != nil {
			return nil, err
		} else if letter.PayloadRemoved {
			return nil, ErrPayloadRemoved
		}
	}
	job := newRepair(ctx, request, now)
	if err := r.store.Create(ctx, job); err != nil {
		return nil, err
	}
	if !job.DryRun {
		r.recordStart(ctx, job)
	}
	return job, nil
}

// nextMillisecond is the time rounded up, so that what came in this very millisecond is before it.
func nextMillisecond() time.Time {
	return time.Now().UTC().Truncate(time.Millisecond).Add(time.Millisecond)
}

func newRepair(ctx context.Context, request controldb.RepairRequest, now time.Time) *controldb.Repair {
	p := principalOf(ctx)
	return &controldb.Repair{
		ID: ids.Repair.New(now), RepairRequest: request, StartedBy: controldb.Actor{ID: p.ID, Name: p.Name},
		Status: controldb.JobRunning, Total: controldb.Uncounted,
	}
}

func (r *Repairs) recordStart(ctx context.Context, job *controldb.Repair) {
	r.audit.record(ctx, "repair."+string(job.Kind), job.Tenant, job.ID)
}

// CheckRepair reports every mistake in a request.
func CheckRepair(r controldb.RepairRequest) error {
	if repairFields[r.Kind] == nil {
		return invalidf("kind", "must be enable, cancel, republish, rebuild or requeue")
	}
	given := map[string]bool{
		"since": !r.Since.IsZero(), "until": !r.Until.IsZero(), "tenant": r.Tenant != "", "event_type": r.EventType != "",
		"reason": r.Reason != "", "dead_letter_id": r.DeadLetterID != "", "group": r.Group != "", "rate": r.Rate != 0,
	}
	for _, field := range slices.Sorted(maps.Keys(given)) {
		if given[field] && !slices.Contains(repairFields[r.Kind], field) {
			return invalidf(field, "does not apply to %s, which takes %s", r.Kind, strings.Join(repairFields[r.Kind], ", "))
		}
	}
	var badType error
	if given["event_type"] {
		badType = invalid("event_type", endpoint.Subscription{r.EventType}.Check())
	}
	now := nextMillisecond()
	until := earliest(cmp.Or(r.Until, now), now).Truncate(time.Millisecond)
	return allMistakes(
		invalidIf(!given["since"] && (r.Kind == controldb.RepairEnable || r.Kind == controldb.RepairCancel), "since", "is required for %s", r.Kind),
		invalidIf(!r.Since.Before(until), "since", "must be in the past, and before until"),
		invalidIf(r.Rate < 0 || r.Rate > maxRate, "rate", "must be from 1 to %d replays a second", maxRate),
		badType, checkOptionalTenant(r.Tenant), checkOptionalGroup(r.Group), checkText("reason", r.Reason, maxReason),
	)
}

func (r *Repairs) Get(ctx context.Context, id string) (*controldb.Repair, error) {
	if !ids.Repair.Valid(id) {
		return nil, noRepair
	}
	job, err := r.store.Get(ctx, id)
	return job, orNotFound(err, noRepair)
}

// List lists the jobs, dry runs too.
func (r *Repairs) List(ctx context.Context, page storage.Page) (storage.List[*controldb.Repair], error) {
	if err := checkCursor(page, ids.Repair); err != nil {
		return storage.List[*controldb.Repair]{}, err
	}
	return r.store.List(ctx, page)
}

// Cancel stops a job. What it has done stays done.
func (r *Repairs) Cancel(ctx context.Context, id string) (*controldb.Repair, error) {
	if !ids.Repair.Valid(id) {
		return nil, noRepair
	}
	stopped, err := r.store.Cancel(ctx, id, time.Now())
	if err != nil {
		return nil, err
	}
	job, err := r.Get(ctx, id)
	if err == nil && stopped && !job.DryRun {
		r.audit.record(ctx, "repair.stop", job.Tenant, id)
	}
	return job, err
}
