package portal

import (
	"context"
	"errors"
	"html/template"
	"regexp"
	"strings"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/transform"
	"github.com/hookferry/hookferry/services/internal/web"
)

// intentPreset is the intent of the button that fills in a preset.
const intentPreset = "preset"

// maxPreviewBytes is the most JSON that one side of a preview shows. The page is made anew as the visitor types.
const maxPreviewBytes = 32 << 10

// editor is the transform's part of a form.
type editor struct {
	Text string
	// Open is false for a partner who has shown no need of a transform.
	Open bool
	// Offer is nil unless the URL is a chat service's.
	Offer   *presetOffer
	Samples samples
	Preview preview
}

type presetOffer struct {
	*transform.Preset
	InUse bool
	// Replaces is set if the form has another transform.
	Replaces bool
}

// preview is what a form's unsaved transform makes of one event.
type preview struct {
	Input, Result shownJSON
	// Version is the payload version that Input is in, if there are any.
	Version string
	// Problem is the transform's error. Line and Column are empty unless it names a place.
	Problem, Line, Column string
	// Remark is what else would happen to the event, or why there is no preview.
	Remark string
}

// shownJSON is a JSON text, or only its start.
type shownJSON struct {
	HTML template.HTML
	Cut  bool
}

func showJSON(text []byte) shownJSON {
	start := strings.ToValidUTF8(string(text[:min(len(text), maxPreviewBytes)]), "")
	return shownJSON{web.PrettyJSON(start), len(text) > maxPreviewBytes}
}

type previewPage struct {
	Layout
	Editor editor
}

// showPreview renders only what preview.js takes. Unlike the form's own address, this one can never save.
func showPreview(req *request) error {
	f := postedForm(req.r.PostForm)
	page := previewPage{Layout: req.layout("Preview", "endpoints"), Editor: editorOf(f, f.url())}
	if req.r.PostFormValue("editor") != "closed" {
		var err error
		if page.Editor.Preview, err = req.preview(f, req.r.PostFormValue("sample")); err != nil {
			return err
		}
	}
	return req.show("preview", page)
}

// intent is empty unless a form is posted for a preview, and not to be saved.
func (req *request) intent() string { return req.r.PostForm.Get("intent") }

func presetFor(url string) *transform.Preset { return transform.PresetFor(credentials.TrimURL(url)) }

// editorOf needs neither a session nor the database.
func editorOf(f form, url string) editor {
	e := editor{Text: f.Values["transform"], Open: f.hasTransform()}
	if preset := presetFor(url); preset != nil {
		inUse := digestOf(e.Text) == digestOf(preset.Expression)
		e.Offer = &presetOffer{Preset: preset, InUse: inUse, Replaces: f.hasTransform() && !inUse}
	}
	return e
}

// completeEditor adds the events to choose from, and the preview of an editor that is open.
func (req *request) completeEditor(e *editor, f form) (err error) {
	if e.Samples, err = req.samples(splitList(f.Values["event_types"]), f.Values["payload_version"]); err != nil {
		return err
	}
	if e.Open = e.Open || req.intent() != "" || req.query("sample") != ""; e.Open {
		e.Preview, err = req.preview(f, e.Samples.Chosen)
	}
	return err
}

// position matches the place in an expression, with which a mistake in its text begins, and the error of a run ends.
var position = regexp.MustCompile(`^line (\d+), column (\d+): | \(line (\d+), column (\d+)\)$`)

func (req *request) preview(f form, sample string) (preview, error) {
	asked := control.PreviewRequest{Transform: f.Values["transform"], Filter: f.Values["filter"], PayloadVersion: f.Values["payload_version"]}
	asked.DeliveryID, asked.EventType = readSample(sample)
	var made control.Preview
	answered, err := req.Control.ReadOptional(req.ctx, req.link.Tenant, func(ctx context.Context) (err error) {
		made, err = req.Control.Deliveries.Preview(ctx, req.link.Tenant, asked)
		return err
	})
	if !answered {
		remark, err := whyNoPreview(err)
		return preview{Remark: remark}, err
	}
	p := preview{Input: showJSON(inputOf(made.Event)), Result: showJSON(made.Body), Version: made.Event.GetPayloadVersion()}
	if made.Error != "" {
		p.Problem = web.Sentence(made.Error)
	}
	// A conversion's place is in the operator's expression.
	if at := position.FindStringSubmatch(made.Error); at != nil && !made.ConversionFailed {
		p.Line, p.Column, p.Problem = at[1]+at[3], at[2]+at[4], position.ReplaceAllString(made.Error, "")+"."
	}
	if made.FilterError != "" {
		p.Remark = "The filter has an error, so this event would be skipped: " + made.FilterError + "."
	} else if strings.TrimSpace(asked.Filter) != "" && !made.Matches && made.Error == "" {
		p.Remark = "The filter is false for this event, so it would not be sent."
	}
	if made.ConversionFailed {
		p.Remark = "That is a fault on our side, and not in your transform. Choose another event."
	} else if req.isOlder(made.Event, asked.PayloadVersion) {
		p.Remark = strings.TrimSpace("This event was produced in " + p.Version + ", and is never converted to " + asked.PayloadVersion + ". " + p.Remark)
	}
	return p, nil
}

// whyNoPreview explains an error that must not cost the visitor the form. It returns any other. Without an error, the log did not answer.
func whyNoPreview(err error) (string, error) {
	_, isMissing := errors.AsType[control.NotFoundError](err)
	switch {
	case err == nil:
		return "That event cannot be read at the moment. Choose an example.", nil
	case isMissing, errors.Is(err, control.ErrPayloadRemoved):
		return "That event is no longer kept. Choose another.", nil
	case errors.Is(err, control.ErrTooManyPreviews):
		return "There were too many previews at once. Press Preview in a moment.", nil
	case control.Mistakes(err) != nil:
		return web.Sentence(control.Mistakes(err)[0].Cause), nil
	}
	return "", err
}
