package portal

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

// form is an endpoint's settings as a person types them.
type form struct {
	URL, Description string
	// Types are the event types and patterns, whether ticked or typed.
	Types                []string
	Filter, ContactEmail string
	Headers              string
	MaxConcurrency       string
	RateLimit            string
}

type formPage struct {
	Layout
	Form           form
	Submit, Cancel string
	// Known are the types shown as checkboxes. Others are the endpoint's remaining types, shown as text.
	Known  []choice
	Others string
	// Problems maps a field's name to its error message.
	Problems           map[string]string
	DefaultConcurrency int
}

type choice struct {
	Value, Label string
	Chosen       bool
}

func formOf(e *control.Endpoint) form {
	f := form{URL: e.URL, Description: e.Description, Types: e.EventTypes, Filter: e.Filter, ContactEmail: e.ContactEmail}
	for _, name := range slices.Sorted(maps.Keys(e.Headers)) {
		f.Headers += name + ": " + e.Headers[name] + "\n"
	}
	if e.MaxConcurrency > 0 {
		f.MaxConcurrency = strconv.Itoa(e.MaxConcurrency)
	}
	if e.RateLimit > 0 {
		f.RateLimit = strconv.FormatFloat(e.RateLimit, 'f', -1, 64)
	}
	return f
}

func (req *request) postedForm() form {
	posted := req.r.PostForm
	typed := strings.FieldsFunc(posted.Get("other_types"), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	return form{
		URL: posted.Get("url"), Description: posted.Get("description"), Headers: posted.Get("headers"),
		Filter: posted.Get("filter"), ContactEmail: posted.Get("contact_email"),
		Types:          slices.Compact(slices.Sorted(slices.Values(append(typed, posted["event_types"]...)))),
		MaxConcurrency: strings.TrimSpace(posted.Get("max_concurrency")),
		RateLimit:      strings.TrimSpace(posted.Get("rate_limit")),
	}
}

func (f form) settings() (control.Settings, error) {
	headers, err := credentials.ParseHeaders(f.Headers)
	if err != nil {
		return control.Settings{}, &control.FieldError{Field: "headers", Cause: err.Error()}
	}
	concurrency, err := strconv.Atoi(cmp.Or(f.MaxConcurrency, "0"))
	if err != nil {
		return control.Settings{}, &control.FieldError{Field: "max_concurrency", Cause: "must be a whole number"}
	}
	rate, err := strconv.ParseFloat(cmp.Or(f.RateLimit, "0"), 64)
	if err != nil {
		return control.Settings{}, &control.FieldError{Field: "rate_limit", Cause: "must be a number, such as 10 or 0.5"}
	}
	return control.Settings{
		URL: &f.URL, Description: &f.Description, EventTypes: &f.Types, Headers: &headers, MaxConcurrency: &concurrency, RateLimit: &rate,
		Filter: &f.Filter, ContactEmail: &f.ContactEmail,
	}, nil
}

// showForm renders the form. If problem is a FieldError, it is shown at its field; any other error is returned.
func (req *request) showForm(f form, problem error) error {
	page := formPage{Layout: req.layout("Add an endpoint", "endpoints"), Form: f, Submit: "Add endpoint", Cancel: req.path("/")}
	if req.id() != "" {
		page.Title, page.Submit, page.Cancel = "Edit endpoint", "Save changes", req.path("/endpoints/"+req.id())
	}
	status := http.StatusOK
	if field, ok := errors.AsType[*control.FieldError](problem); ok {
		status, page.Problems = http.StatusUnprocessableEntity, map[string]string{field.Field: sentence(field.Cause)}
	} else if problem != nil {
		return problem
	}
	if req.link.ReadOnly {
		return errReadOnly
	}
	known, err := req.Control.EventTypes.Subscribable(req.ctx, req.link.Tenant)
	if err != nil {
		return err
	}
	for _, name := range known {
		offer := choice{Value: name, Chosen: slices.Contains(f.Types, name)}
		if t := req.Control.EventTypes.Catalog.Find(req.link.Tenant, name); t != nil {
			offer.Label = summaryOf(t)
		}
		page.Known = append(page.Known, offer)
	}
	page.Others = strings.Join(slices.DeleteFunc(slices.Clone(f.Types), func(name string) bool { return slices.Contains(known, name) }), ", ")
	page.DefaultConcurrency = req.Control.Endpoints.DefaultConcurrency
	req.render(status, "form", page)
	return nil
}

func newEndpoint(req *request) error { return req.showForm(form{}, nil) }

func createEndpoint(req *request) error {
	f := req.postedForm()
	settings, err := f.settings()
	if err != nil {
		return req.showForm(f, err)
	}
	e, _, err := req.Control.Endpoints.Create(req.ctx, req.link.Tenant, settings)
	if err != nil {
		return req.showForm(f, err)
	}
	return req.redirect("/endpoints/" + e.ID + "/setup?done=created")
}

func editEndpoint(req *request) error {
	e, err := req.endpoint(req.id())
	if err != nil {
		return err
	}
	return req.showForm(formOf(e), nil)
}

func updateEndpoint(req *request) error {
	f := req.postedForm()
	settings, err := f.settings()
	if err == nil {
		_, err = req.Control.Endpoints.Update(req.ctx, req.link.Tenant, req.id(), settings)
	}
	if err != nil {
		return req.showForm(f, err)
	}
	return req.redirect("/endpoints/" + req.id() + "?done=saved")
}
