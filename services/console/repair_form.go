package console

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/storage/controldb"
	"github.com/hookferry/hookferry/services/internal/web"
)

type repairFormPage struct {
	Layout
	Kind   repairKind
	Fields []repairField
}

// repairField is a text field with what was typed in it.
type repairField struct {
	Name, Label, Placeholder, Help string
	Required                       bool
	Value                          string
	Mistake                        *web.Mistake
}

func (k repairKind) fields(typed url.Values, mistakes web.Mistakes) []repairField {
	const timeHelp = " Give a time with its zone, such as 2026-03-01 12:00 UTC or 2026-03-01 13:00 +01:00, or an age such as 40m, 2h or 3d."
	needsSince := k.Kind == controldb.RepairEnable || k.Kind == controldb.RepairCancel
	fields := slices.DeleteFunc([]repairField{
		{Name: "since", Label: "From", Help: k.Since + timeHelp, Required: needsSince},
		{Name: "until", Label: "Until", Placeholder: "Now", Help: k.Until},
		{Name: "tenant", Label: "Tenant", Placeholder: "All tenants"},
		{Name: "event_type", Label: "Event type", Placeholder: "All types", Help: "A name, or a pattern such as invoice.*"},
		{Name: "group", Label: "Group", Placeholder: "All groups", Help: "A group's page under Dead letters has a button that fills this in."},
		{Name: "reason", Label: "Reason contains", Placeholder: "Any reason"},
		{Name: "dead_letter_id", Label: "Dead letter", Placeholder: "All that match", Help: "The id of one dead letter."},
		{Name: "rate", Label: "Replays a second", Placeholder: "100", Help: "To each endpoint."},
	}, func(f repairField) bool { return !slices.Contains(control.RepairFields(k.Kind), f.Name) })
	for i, f := range fields {
		fields[i].Value, fields[i].Mistake = typed.Get(f.Name), mistakes.At(f.Name)
	}
	return fields
}

func showRepairForm(req *request) error {
	if req.query("kind") == "" {
		return req.redirect("/repairs")
	}
	return req.renderRepairForm(http.StatusOK, req.r.URL.Query(), nil)
}

func (req *request) renderRepairForm(status int, typed url.Values, mistakes web.Mistakes) error {
	kind, known := findRepairKind(controldb.RepairKind(typed.Get("kind")))
	if !known {
		return control.NotFoundError("kind of repair")
	}
	page := repairFormPage{req.layout(kind.Title, "repairs"), kind, kind.fields(typed, mistakes)}
	for field, text := range mistakes {
		if !slices.Contains(control.RepairFields(kind.Kind), field) {
			return &control.FieldError{Field: field, Cause: text}
		}
	}
	return req.render(status, "repair_form", page)
}

// startDryRun is the only way in which the console starts a job. The repair itself comes from confirming the dry run.
func startDryRun(req *request) error {
	typed, mistakes := trimmed(req.r.PostForm), web.Mistakes{}
	asked := parseRepair(typed, mistakes)
	if mistakes.Take(control.CheckRepair(asked)); len(mistakes) == 0 {
		job, err := req.Control.Repairs.Start(req.ctx, asked)
		if _, missing := errors.AsType[control.NotFoundError](err); missing {
			mistakes.Add("dead_letter_id", "there is no such dead letter")
		} else if errors.Is(err, control.ErrPayloadRemoved) {
			mistakes.Add("dead_letter_id", "its record has been removed, so it cannot be published again")
		} else if err != nil {
			return err
		} else {
			return req.redirect(repairPath(job.ID))
		}
	}
	return req.renderRepairForm(http.StatusUnprocessableEntity, typed, mistakes)
}

func parseRepair(typed url.Values, mistakes web.Mistakes) controldb.RepairRequest {
	asked := controldb.RepairRequest{
		Kind: controldb.RepairKind(typed.Get("kind")), DryRun: true, Tenant: typed.Get("tenant"), EventType: typed.Get("event_type"),
		Group: typed.Get("group"), Reason: typed.Get("reason"), DeadLetterID: typed.Get("dead_letter_id"),
	}
	asked.Since, asked.Until = parseSpan(typed, mistakes)
	if text := typed.Get("rate"); text != "" {
		var err error
		if asked.Rate, err = strconv.Atoi(text); err != nil || asked.Rate < 1 {
			mistakes.Add("rate", "must be a whole number, 1 or more")
		}
	}
	return asked
}

// repairFormHref leads to the form, filled in with a request.
func repairFormHref(r controldb.RepairRequest) string {
	all := map[string]string{
		"since": formatTypedTime(r.Since), "until": formatTypedTime(r.Until), "tenant": r.Tenant, "event_type": r.EventType,
		"group": r.Group, "reason": r.Reason, "dead_letter_id": r.DeadLetterID,
	}
	if r.Rate != 0 {
		all["rate"] = strconv.Itoa(r.Rate)
	}
	query := url.Values{"kind": {string(r.Kind)}}
	for _, field := range control.RepairFields(r.Kind) {
		query.Set(field, all[field])
	}
	return withQuery(base+"/repairs/new", query)
}
