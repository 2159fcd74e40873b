package web

import (
	"context"
	"errors"
	"net/url"
	"strconv"

	"github.com/hookferry/hookferry/services/internal/control"
)

// Both forms carry what their page showed, so that a second click or a second tab sends nothing more.

func (v Viewer) replay(ctx context.Context, id string, form url.Values) (string, error) {
	replay, err := v.Control.Deliveries.ReplayOnce(ctx, v.Tenant, id, form.Get("latest"))
	if errors.Is(err, control.ErrReplayedMeanwhile) {
		return "/deliveries/" + id + "?done=already-replayed", nil
	} else if err != nil {
		return "", err
	}
	return "/deliveries/" + replay.State.GetId() + "?done=replayed", nil
}

func (v Viewer) tryNow(ctx context.Context, id string, form url.Values) (string, error) {
	attempts, err := strconv.ParseInt(form.Get("attempts"), 10, 32)
	if err != nil {
		attempts = -1 // It matches no delivery.
	}
	tried, err := v.Control.Deliveries.TryNow(ctx, v.Tenant, id, int32(attempts))
	if !tried {
		return "/deliveries/" + id + "?done=not-tried", err
	}
	return "/deliveries/" + id + "?done=tried", err
}
