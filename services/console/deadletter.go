package console

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
	"github.com/hookferry/hookferry/services/internal/web"
)

const (
	// maxEditedBytes is the largest value that is put in a text field. Encoded, it still fits in a form.
	maxEditedBytes = 1 << 20
	// followTime is how long after a dead letter was published again its page keeps itself up to date.
	followTime = 5 * time.Minute
)

var deadLetterNotices = notices{"already": "It had been published again already, so nothing more was sent."}

type deadLetterPage struct {
	Layout
	Letter control.Diagnosis
	Record recordView
	// Events are what the letter became.
	Events  []resultingEvent
	LogDown bool
	// Draft is what the field for a correction holds.
	Draft    string
	Mistakes web.Mistakes
}

// Publishing reports whether another request is publishing the letter now.
func (p deadLetterPage) Publishing() bool {
	return p.Letter.RepublishedAt.IsZero() && time.Now().Before(p.Letter.ClaimedUntil)
}

// Recent reports whether the letter was published again so lately that its event may still be on its way.
func (p deadLetterPage) Recent() bool { return time.Since(p.Letter.RepublishedAt) < followTime }

// Editable reports whether the visitor gets a field for a correction.
func (p deadLetterPage) Editable() bool {
	return p.MayAdmin() && p.Letter.Correctable && len(p.Letter.Value) <= maxEditedBytes && !p.Publishing()
}

// resultingEvent is an event with the newest of its deliveries.
type resultingEvent struct{ *deliverylog.Event }

func (e resultingEvent) Outcome() web.Badge {
	count := map[delivery.Status]int{}
	for _, d := range e.Deliveries {
		count[d.State.GetStatus()]++
	}
	switch {
	case e.DeliveryCount == 0:
		return web.Warn("No endpoint got it")
	case count[delivery.Pending] > 0 || len(e.Deliveries) == 0:
		return web.Idle("On its way")
	case int64(count[delivery.Delivered]) == e.DeliveryCount:
		return web.Good("Delivered")
	case count[delivery.Delivered] > 0:
		return web.Warn(web.Count(count[delivery.Delivered], "delivery", "deliveries") + " arrived")
	}
	return web.Bad("Not delivered")
}

func showDeadLetter(req *request) error {
	page, err := req.deadLetterPage()
	if err != nil {
		return err
	}
	return req.show("dead_letter", page)
}

func (req *request) deadLetterPage() (deadLetterPage, error) {
	letter, err := req.Control.DeadLetters.Diagnose(req.ctx, req.id())
	if err != nil {
		return deadLetterPage{}, err
	}
	page := deadLetterPage{Layout: req.layoutAfter(deadLetterNotices, "Dead letter", "dead-letters"), Letter: letter, Record: viewRecord(letter.DeadLetter)}
	if page.Editable() {
		page.Draft = string(letter.Value)
	}
	answered, err := req.Control.ReadOptional(req.ctx, "", func(ctx context.Context) error {
		events, err := req.Control.DeadLetters.Events(ctx, letter)
		for _, e := range events {
			page.Events = append(page.Events, resultingEvent{e})
		}
		return err
	})
	page.LogDown = !answered
	return page, err
}

// downloadDeadLetter gives the value's exact bytes, which a page cannot show.
func downloadDeadLetter(req *request) error {
	letter, err := req.Control.DeadLetters.Get(req.ctx, req.id())
	switch {
	case err != nil:
		return err
	case letter.Withheld:
		return control.ForbiddenError("a record that is not from the events topic needs the scope admin")
	case letter.PayloadRemoved, letter.ValueOmitted():
		return control.ConflictError("this dead letter's record is not stored here")
	}
	req.w.Header().Set("Content-Type", "application/octet-stream")
	req.w.Header().Set("Content-Disposition", `attachment; filename="dead-letter-`+letter.ID+`.bin"`)
	_, _ = req.w.Write(letter.Value)
	return nil
}

// republishDeadLetter treats a second click as the first, since the page then shows what became of the letter.
func republishDeadLetter(req *request) error {
	if err := req.Control.DeadLetters.Republish(req.ctx, req.id()); err != nil && !errors.Is(err, control.ErrRepublished) {
		return err
	}
	return req.redirect(deadLetterPath(req.id()))
}

func correctDeadLetter(req *request) error {
	// A browser sends each line break of a field as CR LF.
	value, mistakes := strings.ReplaceAll(req.form("value"), "\r\n", "\n"), web.Mistakes{}
	err := req.Control.DeadLetters.Correct(req.ctx, req.id(), []byte(value))
	switch {
	case err == nil:
		return req.redirect(deadLetterPath(req.id()))
	case errors.Is(err, control.ErrRepublished):
		// It may have been another admin's correction.
		return req.redirect(deadLetterPath(req.id()) + "?done=already")
	case !mistakes.Take(err):
		return err
	}
	page, err := req.deadLetterPage()
	if err != nil {
		return err
	}
	page.Draft, page.Mistakes = value, mistakes
	return req.render(http.StatusUnprocessableEntity, "dead_letter", page)
}
