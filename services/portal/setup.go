package portal

import (
	"cmp"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

type setupPage struct {
	EndpointLayout
	// Secret is empty until it is asked for.
	Secret   string
	Schedule []scheduleStep
	Snippets []snippet
}

// scheduleStep is one attempt of the retry schedule. After assumes that the earlier attempts took no time.
type scheduleStep struct {
	Number      int
	Wait, After time.Duration
}

type snippet struct{ Language, Code string }

func showSetup(req *request) error { return req.showSetup("") }

// rotateSecret redirects to the setup page, so that a reload does not rotate again.
func rotateSecret(req *request) error {
	overlap, err := time.ParseDuration(cmp.Or(req.r.PostFormValue("overlap"), control.DefaultOverlap.String()))
	if err != nil {
		return &control.FieldError{Field: "overlap", Cause: "must be one of the choices"}
	}
	if _, _, err := req.Control.Endpoints.RotateSecret(req.ctx, req.link.Tenant, req.id(), control.Rotation{Overlap: overlap}); err != nil {
		return err
	}
	return req.redirect("/endpoints/" + req.id() + "/setup?done=rotated")
}

// revealSecret handles a POST, not a GET, so that read-only sessions are rejected and no URL shows a secret.
func revealSecret(req *request) error {
	secret, err := req.Control.Endpoints.Secret(req.ctx, req.link.Tenant, req.id())
	if err != nil {
		return err
	}
	return req.showSetup(secret)
}

func (req *request) showSetup(secret string) error {
	layout, err := req.endpointLayout("setup")
	if err != nil {
		return err
	}
	rules := layout.Endpoint.Rules
	return req.show("setup", setupPage{EndpointLayout: layout, Secret: secret, Schedule: scheduleOf(rules), Snippets: snippetsOf(rules)})
}

func scheduleOf(rules *profile.Profile) []scheduleStep {
	steps := []scheduleStep{{Number: 1}}
	for i, wait := range rules.RetryDelays {
		steps = append(steps, scheduleStep{Number: i + 2, Wait: wait, After: steps[i].After + wait})
	}
	return steps
}

func snippetsOf(rules *profile.Profile) []snippet {
	header := strings.ToLower(rules.HeaderPrefix) + "-signature"
	code := func(extension string) string {
		return strings.ReplaceAll(string(site.MustRead("snippets/"+string(rules.Signature)+extension)), "signature_header", header)
	}
	return []snippet{{"Node.js", code(".mjs")}, {"Python", code(".py")}}
}
