package api

import (
	"context"
	"net/http"
	"time"

	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// RepairRequest says what to repair. A field that the kind does not take is refused.
type RepairRequest struct {
	Kind         controldb.RepairKind `json:"kind" enum:"enable,cancel,republish,rebuild,requeue"`
	DryRun       bool                 `json:"dry_run,omitempty" doc:"Only count."`
	Since        time.Time            `json:"since,omitzero" doc:"Required for enable and cancel. Not for requeue."`
	Until        time.Time            `json:"until,omitzero" doc:"Exclusive. The job's start if absent or later. For enable, cancel and republish."`
	Tenant       string               `json:"tenant,omitempty" minLength:"1" doc:"All if absent. Not for rebuild."`
	EventType    string               `json:"event_type,omitempty" minLength:"1" doc:"For cancel: a name, or a pattern with *. All if absent."`
	Reason       string               `json:"reason,omitempty" minLength:"1" doc:"For republish: text that the dead letter's reason contains."`
	DeadLetterID string               `json:"dead_letter_id,omitempty" minLength:"1" doc:"For republish: only this one."`
	Group        string               `json:"group,omitempty" minLength:"1" doc:"For republish: only this group of dead letters."`
	Rate         int                  `json:"rate,omitempty" doc:"For enable: replays a second to each endpoint. 100 if absent."`
}

// Repair is a job that an operator started.
type Repair struct {
	ID string `json:"id"`
	RepairRequest
	Status     string     `json:"status" enum:"running,completed,cancelled"`
	Note       *string    `json:"note" doc:"What a running job waits for, or why it was interrupted."`
	Total      *int64     `json:"total" doc:"Endpoints, deliveries, dead letters or log records, by kind. Null until they are counted."`
	Done       int64      `json:"done"`
	Skipped    int64      `json:"skipped" doc:"Endpoints that someone switched meanwhile, dead letters that cannot go back, lost deliveries without a payload, or log records that expired meanwhile."`
	StartedBy  *string    `json:"started_by" doc:"The name of the key or the person. Null if an earlier release started the job."`
	DryRunID   *string    `json:"dry_run_id" doc:"The dry run that it confirms."`
	CreatedAt  time.Time  `json:"created_at"`
	FinishedAt *time.Time `json:"finished_at"`
}

type startRepairInput struct{ Body RepairRequest }

func (s *server) routeRepairs() {
	const tag, path = "Repairs", "/v1/repairs"
	route(s, operation(tag, "startRepair", "POST "+path, http.StatusAccepted, "Start a repair, or a dry run of one"),
		func(ctx context.Context, in *startRepairInput) (Repair, error) {
			return repairOrError(s.Control.Repairs.Start(ctx, controldb.RepairRequest(in.Body)))
		})
	route(s, operation(tag, "listRepairs", "GET "+path, http.StatusOK, "List the repairs"),
		func(ctx context.Context, in *Paging) (List[Repair], error) {
			page, err := s.Control.Repairs.List(ctx, in.page())
			return listOf(page, repairOf), err
		})
	route(s, operation(tag, "getRepair", "GET "+path+"/{id}", http.StatusOK, "Follow a repair"),
		func(ctx context.Context, in *idInput) (Repair, error) {
			return repairOrError(s.Control.Repairs.Get(ctx, in.ID))
		})
	route(s, operation(tag, "confirmRepair", "POST "+path+"/{id}/confirm", http.StatusAccepted, "Start, once, the repair that a dry run has counted"),
		func(ctx context.Context, in *idInput) (Repair, error) {
			return repairOrError(s.Control.Repairs.Confirm(ctx, in.ID))
		})
	route(s, operation(tag, "cancelRepair", "POST "+path+"/{id}/cancel", http.StatusOK, "Stop a repair"),
		func(ctx context.Context, in *idInput) (Repair, error) {
			return repairOrError(s.Control.Repairs.Cancel(ctx, in.ID))
		})
}

func repairOrError(job *controldb.Repair, err error) (Repair, error) {
	if err != nil {
		return Repair{}, err
	}
	return repairOf(job), nil
}

func repairOf(job *controldb.Repair) Repair {
	out := Repair{
		ID: job.ID, RepairRequest: RepairRequest(job.RepairRequest), Status: string(job.Status), Note: orNull(job.Note),
		Done: job.Done, Skipped: job.Skipped, CreatedAt: job.CreatedAt(), FinishedAt: orNull(job.FinishedAt),
		StartedBy: orNull(job.StartedBy.Name), DryRunID: orNull(job.DryRunID),
	}
	if job.Total != controldb.Uncounted {
		out.Total = &job.Total
	}
	return out
}
