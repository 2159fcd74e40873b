package queue

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

// maxQuoteBytes limits how much of a queue's text an attempt keeps.
const maxQuoteBytes = 1 << 10

// Refusal is a response in which a queue rejects a message.
type Refusal struct {
	// Status is the nearest HTTP status. 413 and 422 say that the fault is this message's alone.
	Status int
	// Advice is in our words, for the partner.
	Advice string
	// Response is in the queue's words, which are untrusted.
	Response string
}

func (r *Refusal) Error() string { return r.Advice }

// OfMessage reports whether the queue works, and would take other messages.
func (r *Refusal) OfMessage() bool {
	return r.Status == http.StatusRequestEntityTooLarge || r.Status == http.StatusUnprocessableEntity
}

// NoResponse is a failure of the network, or of the connection to the queue.
type NoResponse struct {
	Kind hookferryv1.AttemptError
	// Text is for the partner. It may be empty for a timeout.
	Text string
}

func (n *NoResponse) Error() string { return n.Text }

// resultOf judges what a producer returned.
func (d *destination) resultOf(rules *profile.Profile, receipt string, err error) (delivery.Result, error) {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return d.resultOfRefusal(refusal), nil
	}
	if failure, ok := errors.AsType[*NoResponse](err); ok {
		text := cmp.Or(failure.Text, fmt.Sprintf("The queue did not answer within the timeout of %s.", rules.Timeout))
		result := delivery.Result{Attempt: &hookferryv1.Attempt{ErrorKind: failure.Kind, Error: text}, Verdict: profile.Retry}
		if failure.Kind == hookferryv1.AttemptError_ATTEMPT_ERROR_ADDRESS_REFUSED {
			result.Verdict = profile.Fail
		}
		return result, nil
	}
	return delivery.Result{Attempt: &hookferryv1.Attempt{Response: d.response(http.StatusOK, receipt)}, Verdict: profile.Delivered}, err
}

// resultOfRefusal does not ask the profile, whose statuses are about one request. A refused login or a missing queue stops every
// message, and is often fixed within minutes, as when a key is rotated.
func (d *destination) resultOfRefusal(r *Refusal) delivery.Result {
	attempt := &hookferryv1.Attempt{
		ErrorKind: hookferryv1.AttemptError_ATTEMPT_ERROR_QUEUE_REFUSED,
		Error:     r.Advice,
		Response:  d.response(r.Status, r.Response),
	}
	if r.OfMessage() {
		// A retry would send the same message, and hold up its key meanwhile.
		attempt.ErrorKind = hookferryv1.AttemptError_ATTEMPT_ERROR_MESSAGE_REFUSED
		return delivery.Result{Attempt: attempt, Verdict: profile.Fail}
	}
	return delivery.Result{Attempt: attempt, Verdict: profile.Retry}
}

func (d *destination) response(status int, text string) *hookferryv1.AttemptResponse {
	body, cut := d.quote(text)
	return &hookferryv1.AttemptResponse{Status: int32(status), Body: body, Truncated: cut}
}

// quote makes a queue's text fit for the log: masked, short, and valid UTF-8 without NUL.
func (d *destination) quote(text string) (quoted string, cut bool) {
	text = strings.ReplaceAll(d.redactor.Redact(text), "\x00", "\uFFFD")
	return strings.ToValidUTF8(text[:min(len(text), maxQuoteBytes)], "\uFFFD"), len(text) > maxQuoteBytes
}
