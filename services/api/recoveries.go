package api

import (
	"context"
	"net/http"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// RecoveryRequest selects, by creation time, among the events that an endpoint has missed.
type RecoveryRequest struct {
	Since  time.Time `json:"since"`
	Until  time.Time `json:"until,omitempty" doc:"Exclusive. If absent, all that was missed by the job's start."`
	Rate   int       `json:"rate,omitempty" doc:"Replays a second, at most 10000. 100 if absent."`
	DryRun bool      `json:"dry_run,omitempty" doc:"Only count. The job that is returned has ended already."`
}

// Recovery is a job that replays what an endpoint missed.
type Recovery struct {
	ID            string     `json:"id"`
	EndpointID    string     `json:"endpoint_id"`
	Status        string     `json:"status" enum:"running,completed,cancelled,stopped"`
	Reason        *string    `json:"reason" doc:"Why it stopped: endpoint_disabled or endpoint_deleted."`
	Since         time.Time  `json:"since"`
	Until         time.Time  `json:"until"`
	Rate          int        `json:"rate"`
	DryRun        bool       `json:"dry_run"`
	Total         int64      `json:"total" doc:"It can grow while the log catches up."`
	Replayed      int64      `json:"replayed"`
	Arrived       *int64     `json:"arrived" doc:"The replays that were delivered. This count and the next three are null if they took too long."`
	Failed        *int64     `json:"failed" doc:"The replays that failed or were skipped."`
	Waiting       *int64     `json:"waiting" doc:"The replays that are still pending."`
	AwaitingRetry *int64     `json:"awaiting_retry" doc:"The endpoint's deliveries, replays or not, whose retry is not due yet. At most 10000."`
	CreatedAt     time.Time  `json:"created_at"`
	FinishedAt    *time.Time `json:"finished_at"`
}

type recoverInput struct {
	ByID
	Body RecoveryRequest
}

type retryInput struct {
	ByID
	Cursor string `query:"cursor" doc:"The next_cursor of the previous response."`
}

// Retried says how many retries were brought forward.
type Retried struct {
	Count      int     `json:"count"`
	NextCursor *string `json:"next_cursor" doc:"Set if more deliveries wait. One request takes up to 1000."`
}

func (s *server) routeRecoveries() {
	const tag, path = "Recoveries", tenantPath + "/recoveries/{id}"
	route(s, operation(tag, "recoverEndpoint", "POST "+endpointPath+"/recover", http.StatusAccepted, "Replay what an endpoint missed"),
		func(ctx context.Context, in *recoverInput) (Recovery, error) {
			job, err := s.Control.Recoveries.Start(ctx, in.Tenant, in.ID, control.RecoveryRequest(in.Body))
			if err != nil {
				return Recovery{}, err
			}
			return s.recoveryOf(ctx, job)
		})
	route(s, operation(tag, "getMissed", "GET "+endpointPath+"/missed", http.StatusOK, "Count what an endpoint missed"), s.getMissed)
	route(s, operation(tag, "getRecovery", "GET "+path, http.StatusOK, "Follow a recovery"), s.onRecovery(s.Control.Recoveries.Get))
	route(s, operation(tag, "cancelRecovery", "POST "+path+"/cancel", http.StatusOK, "Cancel a recovery"), s.onRecovery(s.Control.Recoveries.Cancel))
	route(s, operation(tag, "retryEndpoint", "POST "+endpointPath+"/retry", http.StatusAccepted, "Try now the deliveries that wait for a retry"),
		func(ctx context.Context, in *retryInput) (Retried, error) {
			retried, err := s.Control.Deliveries.RetryWaiting(ctx, in.Tenant, in.ID, in.Cursor, time.Time{})
			return Retried{Count: retried.Count, NextCursor: orNull(retried.Next)}, err
		})
}

func (s *server) onRecovery(operate func(ctx context.Context, tenant, id string) (*controldb.Recovery, error)) func(context.Context, *ByID) (Recovery, error) {
	return func(ctx context.Context, in *ByID) (Recovery, error) {
		job, err := operate(ctx, in.Tenant, in.ID)
		if err != nil {
			return Recovery{}, err
		}
		return s.recoveryOf(ctx, job)
	}
}

func (s *server) recoveryOf(ctx context.Context, job *controldb.Recovery) (Recovery, error) {
	out := Recovery{
		ID: job.ID, EndpointID: job.EndpointID, Status: string(job.Status), Reason: orNull(job.Reason),
		Since: job.Since, Until: job.Until, Rate: job.Rate, DryRun: job.DryRun, Total: job.Total, Replayed: job.Replayed,
		CreatedAt: job.CreatedAt(), FinishedAt: orNull(job.FinishedAt),
	}
	outcome, err := s.Control.Recoveries.Outcome(ctx, job)
	if outcome != nil {
		out.Arrived, out.Failed, out.Waiting, out.AwaitingRetry = &outcome.Arrived, &outcome.Failed, &outcome.Waiting, &outcome.AwaitingRetry
	}
	return out, err
}
