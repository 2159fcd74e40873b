package api

import (
	"context"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
)

// Missed is what a recovery of an endpoint would replay.
type Missed struct {
	Count            int64      `json:"count" doc:"The events that failed or were skipped, and have not been replayed since."`
	More             bool       `json:"more" doc:"Counting stopped at 1000, or took too long, so there may be more. A recovery's dry run counts them all."`
	Since            *time.Time `json:"since" doc:"A recovery from this time covers them all. Null if nothing was missed."`
	LatestRecoveryID *string    `json:"latest_recovery_id" doc:"The endpoint's newest recovery, other than a dry run."`
}

func (s *server) getMissed(ctx context.Context, in *ByID) (Missed, error) {
	e, err := s.Control.Endpoints.Get(ctx, in.Tenant, in.ID)
	if err != nil {
		return Missed{}, err
	}
	missed, err := s.Control.Recoveries.Missed(ctx, e)
	out := Missed{Count: missed.Count, More: missed.Uncounted || missed.Count >= control.MissedLimit, Since: orNull(missed.Since)}
	if missed.Latest != nil {
		out.LatestRecoveryID = &missed.Latest.ID
	}
	return out, err
}
