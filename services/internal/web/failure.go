package web

import (
	"errors"
	"net/http"

	"github.com/hookferry/hookferry/services/internal/control"
)

// Failure is why a request was not carried out. The script shows it on the page that sent the request.
type Failure struct {
	Status      int
	Title, Text string
	Action      Link
}

// Link leads to another page.
type Link struct {
	Text, Href string
	NewTab     bool
}

// NewFailure returns a failure without an action.
func NewFailure(status int, title, text string) Failure {
	return Failure{Status: status, Title: title, Text: text}
}

var whyMissing = map[control.NotFoundError]string{
	"endpoint": "It may have been deleted.",
	"delivery": "It may be older than the log.",
	"event":    "It may be older than the log.",
}

// Refusal explains an error that the request itself has caused. It returns false for a failure on our side.
func Refusal(err error) (f Failure, refused bool) {
	if missing, ok := errors.AsType[control.NotFoundError](err); ok {
		f = NewFailure(http.StatusNotFound, "There is no such "+string(missing), whyMissing[missing])
	} else if errors.Is(err, control.ErrPayloadRemoved) {
		f = NewFailure(http.StatusConflict, "The payload has been removed", "So this event cannot be sent again, or copied as a command.")
	} else if conflict, ok := errors.AsType[control.ConflictError](err); ok {
		f = NewFailure(http.StatusConflict, "That cannot be done now", Sentence(conflict.Error()))
	} else if forbidden, ok := errors.AsType[control.ForbiddenError](err); ok {
		f = NewFailure(http.StatusForbidden, "You may not do that", Sentence(forbidden.Error()))
	} else if _, ok := errors.AsType[*control.StaleError](err); ok {
		f = NewFailure(http.StatusConflict, "The endpoint has changed since this page showed it", "So nothing was done. Look at it again first.")
	} else if field, ok := errors.AsType[*control.FieldError](err); ok {
		f = NewFailure(http.StatusUnprocessableEntity, "That request has a mistake", Sentence(field.Error()))
	} else if errors.Is(err, control.ErrTooManyPreviews) {
		f = NewFailure(http.StatusTooManyRequests, "There were too many previews at once", "Try again in a moment.")
	}
	return f, f.Status != 0
}
