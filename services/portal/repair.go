package portal

import (
	"net/http"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
)

// repairs reports whether the request is for the form that replaces a damaged endpoint's credentials.
func (req *request) repairs() bool { return strings.HasSuffix(req.r.Pattern, "/repair") }

func showRepair(req *request) error {
	e, err := req.endpoint(req.id())
	if err != nil {
		return err
	}
	// showForm refuses a read-only session.
	if !e.Damaged() && !req.link.ReadOnly {
		return req.redirect("/endpoints/" + e.ID)
	}
	return req.showForm(http.StatusOK, form{Values: map[string]string{"kind": e.Kind.String()}}, nil)
}

func repairEndpoint(req *request) error {
	f := req.postedSettings()
	settings, found := control.Settings{Kind: new(f.Kind())}, f.fileMistakes()
	for _, name := range credentialSettings {
		if isOptional := slices.Contains([]string{"oauth2", "tls"}, name); appliesTo(f.Kind(), name) && (!isOptional || !f.isBlank(name)) {
			f.read(&settings, name, found)
		}
	}
	if len(found) > 0 {
		return req.showMistakes(f, found, req.Control.Endpoints.CheckNew(req.ctx, req.link.Tenant, settings))
	}
	settings.Kind = nil // It is not replaced.
	if err := req.Control.Endpoints.Repair(req.ctx, req.link.Tenant, req.id(), settings); err != nil {
		return req.showMistakes(f, found, err)
	}
	if f.Kind() == endpoint.Pull.String() {
		return req.redirect("/endpoints/" + req.id() + "/setup?done=repaired-pull")
	}
	return req.redirect("/endpoints/" + req.id() + "/setup?done=repaired")
}
