package api

import (
	"context"
	"net/http"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
)

// RecoveryRequest selects, by creation time, the failed and skipped deliveries that have not been replayed.
type RecoveryRequest struct {
	Since  time.Time `json:"since"`
	Until  time.Time `json:"until,omitempty" doc:"Exclusive. The job's start if absent or later."`
	Rate   int       `json:"rate,omitempty" doc:"Replays a second, at most 10000. 100 if absent."`
	DryRun bool      `json:"dry_run,omitempty" doc:"Only count. The job that is returned has ended already."`
}

// Recovery is a job that replays what an endpoint missed.
type Recovery struct {
	ID         string     `json:"id"`
	EndpointID string     `json:"endpoint_id"`
	Status     string     `json:"status" enum:"running,completed,cancelled,stopped"`
	Reason     *string    `json:"reason" doc:"Why it stopped: endpoint_disabled or endpoint_deleted."`
	Since      time.Time  `json:"since"`
	Until      time.Time  `json:"until"`
	Rate       int        `json:"rate"`
	DryRun     bool       `json:"dry_run"`
	Total      int64      `json:"total" doc:"It can grow while the log catches up."`
	Replayed   int64      `json:"replayed"`
	CreatedAt  time.Time  `json:"created_at"`
	FinishedAt *time.Time `json:"finished_at"`
}

type recoverInput struct {
	ByID
	Body RecoveryRequest
}

func (s *server) routeRecoveries() {
	const tag, path = "Recoveries", tenantPath + "/recoveries/{id}"
	route(s, operation(tag, "recoverEndpoint", "POST "+endpointPath+"/recover", http.StatusAccepted, "Replay what an endpoint missed"),
		func(ctx context.Context, in *recoverInput) (Recovery, error) {
			job, err := s.Control.Recoveries.Start(ctx, in.Tenant, in.ID, control.RecoveryRequest(in.Body))
			if err != nil {
				return Recovery{}, err
			}
			return recoveryOf(job), nil
		})
	route(s, operation(tag, "getRecovery", "GET "+path, http.StatusOK, "Follow a recovery"),
		byID(s.Control.Recoveries.Get, recoveryOf))
	route(s, operation(tag, "cancelRecovery", "POST "+path+"/cancel", http.StatusOK, "Cancel a recovery"),
		byID(s.Control.Recoveries.Cancel, recoveryOf))
}

func recoveryOf(job *controldb.Recovery) Recovery {
	return Recovery{
		ID: job.ID, EndpointID: job.EndpointID, Status: string(job.Status), Reason: orNull(job.Reason),
		Since: job.Since, Until: job.Until, Rate: job.Rate, DryRun: job.DryRun, Total: job.Total, Replayed: job.Replayed,
		CreatedAt: job.CreatedAt(), FinishedAt: orNull(job.FinishedAt),
	}
}
