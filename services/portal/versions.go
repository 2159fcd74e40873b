package portal

import (
	"net/http"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/version"
	"github.com/hookferry/hookferry/services/internal/web"
)

// versionPage shows what moving an endpoint to a payload version changes, and has the form that moves it.
type versionPage struct {
	EndpointLayout
	To      string
	Choices []web.Choice
	// Back is set if To is older than the endpoint's version.
	Back bool
	// Between are the versions whose news the endpoint would get, or lose.
	Between []*version.Version
	Types   []typeChange
	Breaks  []breakage
	// Behind are those of Types whose latest event was produced in an older version than To.
	Behind   []string
	Form     form
	Editor   editor
	Mistakes web.Mistakes
}

// breakage is a problem that the form's filter or transform would have with some event types.
type breakage struct {
	Setting, Problem string
	Types            []string
}

type typeChange struct {
	control.TypeChange
	Examples [2]shownJSON
}

func (req *request) versions() *version.List { return req.Control.EventTypes.Versions }

// versionChoices is empty unless there is more than one version.
func (req *request) versionChoices(chosen string) (choices []web.Choice) {
	if names := req.versions().Names(); len(names) > 1 {
		for _, name := range names {
			choices = append(choices, web.Choice{Value: name, Label: name, Chosen: name == chosen})
		}
		choices[len(names)-1].Label += " (newest)"
	}
	return choices
}

// isOlder reports whether an event stays in an older version than the given one, since none is converted up.
func (req *request) isOlder(event *hookferryv1.Event, than string) bool {
	names := req.versions().Names()
	return max(slices.Index(names, event.GetPayloadVersion()), 0) < slices.Index(names, than)
}

func (req *request) movesVersion() bool { return strings.HasSuffix(req.r.Pattern, "/{version}") }

func showVersion(req *request) error { return req.showVersionForm(http.StatusOK, form{}, nil) }

func moveToVersion(req *request) error {
	f := postedForm(req.r.PostForm)
	if req.intent() != "" {
		return req.showVersionForm(http.StatusOK, f, nil)
	}
	_, change, err := req.tryVersion(&f)
	if err != nil {
		return err
	}
	edit, found := f.edit()
	if len(breakagesOf(change)) > 0 && req.r.PostForm.Get("anyway") == "" {
		found["anyway"], edit.DryRun = "Correct the filter or the transform, or tick this to move all the same.", true
	}
	if err := req.Control.Endpoints.Edit(req.ctx, req.link.Tenant, req.id(), edit); err != nil || edit.DryRun {
		return req.showMistakes(f, found, err)
	}
	return req.redirect("/endpoints/" + req.id() + "?done=moved")
}

// tryVersion completes the form from the stored endpoint, so that it checks what a save would leave, whoever has edited that meanwhile.
func (req *request) tryVersion(f *form) (e *control.Endpoint, change control.VersionChange, err error) {
	to := req.r.PathValue("version")
	if !slices.Contains(req.versions().Names(), to) {
		return nil, change, control.NotFoundError("payload version")
	}
	if e, err = req.endpoint(req.id()); err != nil {
		return nil, change, err
	}
	stored := formOf(e, req.Control.Endpoints.Versions(e))
	if f.Values == nil {
		*f = stored
	}
	f.Values["payload_version"] = to
	f.catchUp(stored, nil)
	change, err = req.Control.Deliveries.VersionChange(req.ctx, e.Tenant, e.ID, control.VersionTrial{
		To: to, Filter: new(f.Values["filter"]), Transform: new(f.Values["transform"]), UseLog: true,
	})
	return e, change, err
}

// breakagesOf lists each problem once, because one field that is gone may break the same expression for every type.
func breakagesOf(change control.VersionChange) (all []breakage) {
	add := func(setting, problem, eventType string) {
		if i := slices.IndexFunc(all, func(b breakage) bool { return b.Setting == setting && b.Problem == problem }); i >= 0 {
			all[i].Types = append(all[i].Types, eventType)
		} else if problem != "" {
			all = append(all, breakage{setting, problem, []string{eventType}})
		}
	}
	for _, t := range change.Types {
		add("filter", t.FilterProblem, t.Type)
		add("transform", t.TransformProblem, t.Type)
	}
	return all
}

func (req *request) showVersionForm(status int, f form, found web.Mistakes) error {
	e, change, err := req.tryVersion(&f)
	if err != nil {
		return err
	}
	page := versionPage{To: change.To, Choices: req.versionChoices(change.To), Breaks: breakagesOf(change), Form: f, Mistakes: found, Editor: editorOf(f, "")}
	if page.EndpointLayout, err = req.layoutOf(e, ""); err != nil {
		return err
	}
	page.Title = "Payload version " + page.To
	names := req.versions().Names()
	from, to := slices.Index(names, e.PayloadVersion), slices.Index(names, page.To)
	page.Back, page.Between = to < from, req.versions().All()[min(from, to)+1:max(from, to)+1]
	if !req.link.ReadOnly && from != to {
		if err := req.completeEditor(&page.Editor, f); err != nil {
			return err
		}
	}
	for _, t := range change.Types {
		page.Types = append(page.Types, typeChange{t, [2]shownJSON{showJSON(t.Before), showJSON(t.After)}})
		if page.Editor.Samples.behind[t.Type] {
			page.Behind = append(page.Behind, t.Type)
		}
	}
	req.render(status, "version", page)
	return nil
}
