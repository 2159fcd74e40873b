package portal

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/web"
)

const (
	sendingApplies = "The URL, headers, transform and limits apply from the next attempt on."
	choiceApplies  = "The event types and the filter apply to new events, not to deliveries that already exist."
)

type formPage struct {
	Layout
	Form           form
	Submit, Cancel string
	// Root is the way from the form's address to the tenant's first page.
	Root   string
	Editor editor
	// Versions are those that a new endpoint can choose from.
	Versions []web.Choice
	// Kinds are those that a new endpoint can choose from.
	Kinds []kindChoice
	// Repairs leaves only the credentials in the form.
	Repairs bool
	// Known are the types shown as checkboxes. Others are the endpoint's remaining types, shown as text.
	Known     []web.Choice
	Others    string
	TypeHints []string
	Mistakes  web.Mistakes
	// Failure is why the form was not saved, if that is no field's fault.
	Failure            *web.Failure
	DefaultConcurrency int
}

func newEndpoint(req *request) error {
	return req.showForm(http.StatusOK, form{
		Values: map[string]string{"payload_version": req.versions().Newest(), "kind": slices.Min(req.Control.Endpoints.Kinds()).String()},
		Seen:   map[string]seenValue{"url": seenNow()},
	}, nil)
}

func createEndpoint(req *request) error {
	f := req.postedSettings()
	if req.intent() != "" {
		return req.showUnsaved(f)
	}
	edit, found := f.editOrWarn()
	if edit.DryRun {
		return req.showMistakes(f, found, req.Control.Endpoints.CheckNew(req.ctx, req.link.Tenant, edit.Settings))
	}
	e, err := req.Control.Endpoints.CreateOnce(req.ctx, req.link.Tenant, edit.Settings, f.openedAt())
	if errors.Is(err, control.ErrAddedMeanwhile) {
		field, what := f.identity()
		found[field] = what + " was added while this form was open, perhaps by an earlier click. Save again only if you want a second one."
		f.Seen["url"] = seenNow()
		return req.showMistakes(f, found, nil)
	} else if err != nil {
		return req.showMistakes(f, found, err)
	}
	if e.Kind == endpoint.Pull {
		return req.redirect("/endpoints/" + e.ID + "?done=created-pull")
	}
	return req.redirect("/endpoints/" + e.ID + "/setup?done=created")
}

func editEndpoint(req *request) error {
	e, err := req.endpoint(req.id())
	if err != nil {
		return err
	}
	return req.showForm(http.StatusOK, formOf(e, req.Control.Endpoints.Versions(e)), nil)
}

func updateEndpoint(req *request) error {
	f := req.postedSettings()
	if req.intent() != "" {
		return req.showUnsaved(f)
	}
	if f.changed(formSettings...) || len(f.refusedFiles) > 0 {
		edit, found := f.editOrWarn()
		if err := req.Control.Endpoints.Edit(req.ctx, req.link.Tenant, req.id(), edit); err != nil || edit.DryRun {
			return req.showMistakes(f, found, err)
		}
	}
	return req.redirect("/endpoints/" + req.id() + "?done=" + savedNotice(f))
}

// showUnsaved serves the buttons that preview.js takes over if there is script.
func (req *request) showUnsaved(f form) error {
	if preset := presetFor(f.url()); preset != nil && req.intent() == intentPreset {
		f.Values["transform"] = preset.Expression
	}
	return req.showForm(http.StatusOK, f, nil)
}

func savedNotice(f form) string {
	switch sending, choosing := f.changed("url", "headers", "transform", "max_concurrency", "rate_limit"), f.changed("event_types", "filter"); {
	case f.changed("ordered") && f.Values["ordered"] != "":
		return "saved-ordered"
	case f.changed("ordered"):
		return "saved-unordered"
	case f.changed("batch", "oauth2", "tls", "sqs", "kafka") && !choosing:
		return "saved-attempts"
	case sending && choosing:
		return "saved-both"
	case sending:
		return "saved-sending"
	case choosing:
		return "saved-choice"
	case f.changed(formSettings...):
		return "saved"
	}
	return "unchanged"
}

// showMistakes gives the form back with the mistakes that were found and those that err reports. It returns any other error.
func (req *request) showMistakes(f form, found web.Mistakes, err error) error {
	onlyMistakes := addMistakes(found, err)
	if stale, ok := errors.AsType[*control.StaleError](err); ok {
		return req.showConflict(f, found, stale)
	} else if !onlyMistakes {
		return err
	}
	return req.showForm(http.StatusUnprocessableEntity, f, found)
}

// showConflict shows the stored values beside the typed ones. The visitor has then seen them, so saving again replaces them.
func (req *request) showConflict(f form, found web.Mistakes, stale *control.StaleError) error {
	current := formOf(stale.Current, req.Control.Endpoints.Versions(stale.Current))
	for _, name := range stale.Fields {
		found[name] = strings.TrimSpace(found[name] + " This was changed elsewhere while you were editing. Save again to replace:\n" +
			cmp.Or(current.text(name), "(empty)"))
	}
	f.catchUp(current, stale.Fields)
	return req.showForm(http.StatusConflict, f, found)
}

func (req *request) showForm(status int, f form, found web.Mistakes) error {
	if req.link.ReadOnly {
		return errReadOnly
	}
	if req.movesVersion() {
		return req.showVersionForm(status, f, found)
	}
	known, complete, err := req.knownTypes()
	if err != nil {
		return err
	}
	page := req.formPage(f, known)
	if page.Mistakes = found; page.HasCatalogue && complete {
		page.TypeHints = hintsFor(splitList(f.Values["event_types"]), known)
	}
	if !page.Repairs {
		if err := req.completeEditor(&page.Editor, f); err != nil {
			return err
		}
	}
	req.render(status, "form", page)
	return nil
}

// postsSettings reports whether the request carries the form of an endpoint's settings.
func (req *request) postsSettings() bool {
	return req.r.Method == http.MethodPost && (strings.HasSuffix(req.r.Pattern, "/edit") || strings.HasSuffix(req.r.Pattern, "/new") || req.repairs())
}

// giveFormBack shows what was posted, and why it was not saved. It needs neither a session nor the database.
func (req *request) giveFormBack(why web.Failure) {
	if err := req.readForm(); err != nil {
		req.showFailure(why)
		return
	}
	if why.Status == http.StatusUnauthorized {
		why.Text, why.Action.NewTab = "Open the portal again in another tab, and then save here.", true
		if why.Action.Href != "" {
			why.Text = "Sign in again, and then come back to this form and save."
		}
	}
	why.Text = strings.TrimSpace("What you typed is still in the form. " + why.Text)
	page := req.formPage(req.postedSettings(), nil)
	page.Failure = &why
	req.render(why.Status, "form", page)
}

func (req *request) formPage(f form, knownTypes []string) formPage {
	page := formPage{
		Layout: req.layout("Add an endpoint", "endpoints"), Form: f, Submit: "Add endpoint", Cancel: "../", Root: "../",
		Editor:             editorOf(f, f.url()),
		DefaultConcurrency: req.Control.Endpoints.DefaultConcurrency,
	}
	// The links are relative, because the tenant is unknown without a session.
	if req.id() != "" {
		page.Title, page.Submit, page.Cancel, page.Root = "Edit endpoint", "Save changes", "../"+url.PathEscape(req.id()), "../../"
	} else {
		page.Kinds = kindChoices(req.Control.Endpoints.Kinds(), f.Kind())
		if req.link.Tenant != "" {
			page.Versions = req.versionChoices(f.Values["payload_version"])
		}
	}
	if page.Repairs = req.repairs(); page.Repairs {
		page.Title, page.Submit = "Repair endpoint", "Repair and pause"
	}
	chosen := splitList(f.Values["event_types"])
	offers := map[bool][]web.Choice{}
	for _, name := range knownTypes {
		offer := web.Choice{Value: name, Chosen: slices.Contains(chosen, name)}
		if t := req.Control.EventTypes.Catalog.Find(req.link.Tenant, name); t != nil {
			offer.Label = summaryOf(t)
		}
		offers[offer.Chosen] = append(offers[offer.Chosen], offer)
	}
	// The list scrolls, and with no tick in sight it would seem to say "all types".
	page.Known = slices.Concat(offers[true], offers[false])
	page.Others = joinTypes(slices.DeleteFunc(chosen, func(name string) bool { return slices.Contains(knownTypes, name) }))
	return page
}
