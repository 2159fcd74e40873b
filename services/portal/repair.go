package portal

import (
	"net/http"
	"strings"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

// repairs reports whether the request is for the form that replaces a damaged endpoint's URL, headers and secret.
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
	return req.showForm(http.StatusOK, form{}, nil)
}

func repairEndpoint(req *request) error {
	f := postedForm(req.r.PostForm)
	headers, err := credentials.ParseHeaders(f.Values["headers"])
	if err != nil {
		return req.showMistakes(f, mistakes{"headers": sentence(err.Error())},
			req.Control.Endpoints.CheckNew(req.ctx, req.link.Tenant, control.Settings{URL: new(f.Values["url"])}))
	}
	if err := req.Control.Endpoints.Repair(req.ctx, req.link.Tenant, req.id(), control.Settings{URL: new(f.Values["url"]), Headers: &headers}); err != nil {
		return req.showMistakes(f, mistakes{}, err)
	}
	return req.redirect("/endpoints/" + req.id() + "/setup?done=repaired")
}
