package web

import (
	"context"
	"errors"
	"net/url"

	"github.com/hookferry/hookferry/services/internal/control"
)

// Action does what a button's form asks for. It returns the page to go on to, below the viewer's Base.
type Action func(v Viewer, ctx context.Context, id string, form url.Values) (next string, _ error)

// SupportActions are the routes, below a tenant's Base, of the buttons that need SupportRights.
var SupportActions = map[string]Action{
	"POST /endpoints/{id}/test":    Viewer.test,
	"POST /endpoints/{id}/enable":  changeStatus((*control.Endpoints).Enable, "enabled"),
	"POST /endpoints/{id}/pause":   changeStatus((*control.Endpoints).Pause, "paused"),
	"POST /endpoints/{id}/resume":  changeStatus((*control.Endpoints).Resume, "resumed"),
	"POST /endpoints/{id}/recover": Viewer.recover,
	"POST /endpoints/{id}/retry":   Viewer.retryWaiting,
	"POST /recoveries/{id}/cancel": Viewer.cancelRecovery,
	"POST /deliveries/{id}/replay": Viewer.replay,
	"POST /deliveries/{id}/try":    Viewer.tryNow,
}

// Notices are the messages after those actions, by the done parameter.
var Notices = map[string]string{
	"enabled":            "Endpoint enabled.",
	"paused":             "Endpoint paused.",
	"resumed":            "Endpoint resumed.",
	"retried":            "The retries were brought forward.",
	"not-retried":        "Nothing more was sent. Those retries had been tried already, or keep to their schedule, as one does whose payload was removed.",
	"already-recovering": "A replay was already running, so no second one was started.",
	"replayed":           "Replayed. This is the new delivery.",
	"already-replayed":   "Nothing more was sent, because this event had just been replayed.",
	"tried":              "The retry was brought forward.",
	"not-tried":          "Nothing more was sent. That had been tried already, or can no longer be tried early.",
	"given-up":           "The delivery was given up. The next one with its key can go out.",
	"not-given-up":       "Nothing was given up, because this delivery no longer holds up its key.",
}

// IsUndone reports whether the action that a notice tells of has been undone since, for example in another tab.
func IsUndone(action string, e *control.Endpoint) bool {
	notRepaired := !e.Paused() || e.Damaged()
	return map[string]bool{
		"enabled": e.Health.Disabled(), "disabled": !e.Health.Disabled(), "paused": !e.Paused(), "resumed": e.Paused(),
		"overlap-ended": len(e.OverlapEnds) > 0, "repaired": notRepaired, "repaired-pull": notRepaired,
	}[action]
}

func changeStatus(operate func(*control.Endpoints, context.Context, string, string) (*control.Endpoint, error), done string) Action {
	return func(v Viewer, ctx context.Context, id string, _ url.Values) (string, error) {
		_, err := operate(v.Control.Endpoints, ctx, v.Tenant, id)
		return "/endpoints/" + id + "?done=" + done, err
	}
}

func (v Viewer) test(ctx context.Context, id string, form url.Values) (string, error) {
	result, err := v.Control.Deliveries.Test(ctx, v.Tenant, id, form.Get("event_type"))
	if err != nil {
		return "", err
	}
	query := url.Values{"test": {result.State.GetId()}}
	if chosen := form.Get("event_type"); chosen != "" {
		query.Set("example", chosen)
	}
	return "/endpoints/" + id + "?" + query.Encode(), nil
}

func (v Viewer) recover(ctx context.Context, id string, form url.Values) (string, error) {
	since, err := ParseTime("since", form.Get("since"))
	if err != nil {
		return "", err
	}
	_, err = v.Control.Recoveries.Start(ctx, v.Tenant, id, control.RecoveryRequest{Since: since})
	if errors.Is(err, control.ErrRecoveryRunning) {
		return "/endpoints/" + id + "?done=already-recovering", nil
	}
	return "/endpoints/" + id, err
}

func (v Viewer) cancelRecovery(ctx context.Context, id string, _ url.Values) (string, error) {
	job, err := v.Control.Recoveries.Cancel(ctx, v.Tenant, id)
	if err != nil {
		return "", err
	}
	return "/endpoints/" + job.EndpointID, nil
}

func (v Viewer) retryWaiting(ctx context.Context, id string, form url.Values) (string, error) {
	asOf, err := ParseTime("as_of", form.Get("as_of"))
	if err != nil {
		return "", err
	}
	retried, err := v.Control.Deliveries.RetryWaiting(ctx, v.Tenant, id, "", asOf)
	if retried.Count == 0 {
		return "/endpoints/" + id + "?done=not-retried", err
	}
	return "/endpoints/" + id + "?done=retried", err
}
