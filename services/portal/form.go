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
	Frame
	Form           form
	Submit, Cancel string
	// Known are the types to tick, and Others the chosen ones that are not among them.
	Known  []choice
	Others string
	// Problems is by field.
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

func (v *visit) postedForm() form {
	posted := v.r.PostForm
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

// showForm shows f again with the problem, if that is one of its fields'.
func (v *visit) showForm(f form, problem error) error {
	page := formPage{Frame: v.frame("Add an endpoint", "endpoints"), Form: f, Submit: "Add endpoint", Cancel: v.path("/")}
	if v.id() != "" {
		page.Title, page.Submit, page.Cancel = "Edit endpoint", "Save changes", v.path("/endpoints/"+v.id())
	}
	status := http.StatusOK
	if field, ok := errors.AsType[*control.FieldError](problem); ok {
		status, page.Problems = http.StatusUnprocessableEntity, map[string]string{field.Field: sentence(field.Cause)}
	} else if problem != nil {
		return problem
	}
	if v.link.ReadOnly {
		return errReadOnly
	}
	known, err := v.Control.EventTypes.Subscribable(v.ctx, v.link.Tenant)
	if err != nil {
		return err
	}
	for _, name := range known {
		offer := choice{Value: name, Chosen: slices.Contains(f.Types, name)}
		if t := v.Control.EventTypes.Catalog.Find(v.link.Tenant, name); t != nil {
			offer.Label = summaryOf(t)
		}
		page.Known = append(page.Known, offer)
	}
	page.Others = strings.Join(slices.DeleteFunc(slices.Clone(f.Types), func(name string) bool { return slices.Contains(known, name) }), ", ")
	page.DefaultConcurrency = v.Control.Endpoints.DefaultConcurrency
	v.render(status, "form", page)
	return nil
}

func newEndpoint(v *visit) error { return v.showForm(form{}, nil) }

func createEndpoint(v *visit) error {
	f := v.postedForm()
	settings, err := f.settings()
	if err != nil {
		return v.showForm(f, err)
	}
	e, _, err := v.Control.Endpoints.Create(v.ctx, v.link.Tenant, settings)
	if err != nil {
		return v.showForm(f, err)
	}
	return v.goTo("/endpoints/" + e.ID + "/setup?done=created")
}

func editEndpoint(v *visit) error {
	e, err := v.endpoint(v.id())
	if err != nil {
		return err
	}
	return v.showForm(formOf(e), nil)
}

func updateEndpoint(v *visit) error {
	f := v.postedForm()
	settings, err := f.settings()
	if err == nil {
		_, err = v.Control.Endpoints.Update(v.ctx, v.link.Tenant, v.id(), settings)
	}
	if err != nil {
		return v.showForm(f, err)
	}
	return v.goTo("/endpoints/" + v.id() + "?done=saved")
}
