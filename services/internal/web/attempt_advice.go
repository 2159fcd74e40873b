package web

import (
	"net/http"
	"strings"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

// Problem is the error of an attempt that failed, and what to try.
func (a AttemptView) Problem() string {
	switch advice := a.advice(); {
	case a.IsPull():
		return a.audience.pick(
			"Your program received this, but did not acknowledge it within the lease. Acknowledge sooner, or ask for a longer lease.",
			"The partner's program received this, but did not acknowledge it within the lease.")
	case a.audience == Partners:
		// The log's text is written for the operator too.
		return strings.TrimSpace(strings.Replace(a.GetError(), "The partner's token server", "Your token server", 1) + " " + advice)
	case advice != "":
		return a.GetError() + " For the partner: " + forStaff.Replace(advice)
	}
	return a.GetError()
}

// advice says what to try, where the error's own text does not.
func (a AttemptView) advice() string {
	switch status := a.GetResponse().GetStatus(); {
	case !a.IsHTTP(), status == http.StatusUnauthorized && strings.Contains(a.GetError(), "access token"):
		return ""
	case a.GetErrorKind() == hookferryv1.AttemptError_ATTEMPT_ERROR_TIMEOUT:
		return "Answer first and do slow work afterwards, and check that no firewall drops our requests."
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return "Check the signing secret and any credentials in the endpoint's settings, and that no login, CSRF check or firewall is in the way."
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed, status == http.StatusGone:
		return "Check the URL's path, and that it accepts POST."
	case status == http.StatusRequestEntityTooLarge && a.GetRequest().GetBatch().GetSize() > 1:
		return "Lower the size of the endpoint's batches under Edit, or raise the limit on request bodies in your server or proxy."
	case status == http.StatusRequestEntityTooLarge:
		return "Raise the limit on request bodies in your server or proxy."
	case status == http.StatusTooManyRequests:
		return "Lower the endpoint's limits under Edit, and we will send more slowly."
	case status == http.StatusBadGateway, status == http.StatusServiceUnavailable, status == http.StatusGatewayTimeout:
		return "This usually means that your application is down or overloaded behind its proxy."
	case status >= http.StatusBadRequest:
		return "Look in your server's log for this request."
	}
	return ""
}
