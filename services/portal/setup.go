package portal

import (
	"cmp"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

type setupPage struct {
	EndpointFrame
	// Secret is empty until it is asked for.
	Secret   string
	Schedule []scheduleStep
	Snippets []snippet
}

// scheduleStep is an attempt, if all before it failed at once.
type scheduleStep struct {
	Number      int
	Wait, After time.Duration
}

type snippet struct{ Language, Code string }

func showSetup(v *visit) error { return v.showSetup("") }

// rotateSecret ends on the page that offers the secret, so that a reload does not rotate again.
func rotateSecret(v *visit) error {
	overlap, err := time.ParseDuration(cmp.Or(v.r.PostFormValue("overlap"), control.DefaultOverlap.String()))
	if err != nil {
		return &control.FieldError{Field: "overlap", Cause: "must be one of the choices"}
	}
	if _, _, err := v.Control.Endpoints.RotateSecret(v.ctx, v.link.Tenant, v.id(), control.Rotation{Overlap: overlap}); err != nil {
		return err
	}
	return v.goTo("/endpoints/" + v.id() + "/setup?done=rotated")
}

func endOverlap(v *visit) error {
	if _, err := v.Control.Endpoints.EndOverlap(v.ctx, v.link.Tenant, v.id()); err != nil {
		return err
	}
	return v.goTo("/endpoints/" + v.id() + "/setup?done=overlap-ended")
}

// revealSecret answers a post, so that a read-only session is refused and no link shows a secret.
func revealSecret(v *visit) error {
	secret, err := v.Control.Endpoints.Secret(v.ctx, v.link.Tenant, v.id())
	if err != nil {
		return err
	}
	return v.showSetup(secret)
}

func (v *visit) showSetup(secret string) error {
	frame, err := v.endpointFrame("setup")
	if err != nil {
		return err
	}
	rules := frame.Endpoint.Rules
	return v.show("setup", setupPage{EndpointFrame: frame, Secret: secret, Schedule: scheduleOf(rules), Snippets: snippetsOf(rules)})
}

func scheduleOf(rules *profile.Profile) []scheduleStep {
	steps := []scheduleStep{{Number: 1}}
	for i, wait := range rules.RetryDelays {
		steps = append(steps, scheduleStep{Number: i + 2, Wait: wait, After: steps[i].After + wait})
	}
	return steps
}

func snippetsOf(rules *profile.Profile) []snippet {
	header := strings.NewReplacer("SIGNATURE_HEADER", rules.HeaderPrefix+"-Signature", "signature_header", strings.ToLower(rules.HeaderPrefix)+"-signature")
	code := func(extension string) string {
		return header.Replace(string(mustRead("snippets/" + string(rules.Signature) + extension)))
	}
	return []snippet{{"Node.js", code(".mjs")}, {"Python", code(".py")}}
}
