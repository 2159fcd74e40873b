package portal

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

// attemptView is an attempt as the templates show it.
type attemptView struct {
	*hookferryv1.Attempt
	// Href is its delivery's page.
	Href string
	kind endpoint.Kind
}

// lastAttempt is nil before the first. e is nil if the endpoint was deleted.
func (req *request) lastAttempt(d *deliverylog.Delivery, e *control.Endpoint) *attemptView {
	if d.State.GetAttempt() == nil {
		return nil
	}
	return &attemptView{d.State.GetAttempt(), req.path("/deliveries/" + d.State.GetId()), kindOf(d, e)}
}

// kindOf goes by the logged address if the endpoint was deleted.
func kindOf(d *deliverylog.Delivery, e *control.Endpoint) endpoint.Kind {
	switch request := d.State.GetAttempt().GetRequest(); {
	case e != nil:
		return e.Kind
	case strings.HasPrefix(request.GetUrl(), "kafka:"):
		return endpoint.Kafka
	case strings.HasPrefix(request.GetUrl(), "https://sqs."):
		return endpoint.SQS
	case request != nil && !strings.HasPrefix(request.GetUrl(), "http"):
		return endpoint.Pull
	}
	return endpoint.HTTP
}

func (a attemptView) At() time.Time       { return a.GetStartedAt().AsTime() }
func (a attemptView) Took() time.Duration { return time.Duration(a.GetDurationMs()) * time.Millisecond }
func (a attemptView) Succeeded() bool     { return a.GetError() == "" }
func (a attemptView) IsHTTP() bool        { return a.kind == endpoint.HTTP }
func (a attemptView) IsPull() bool        { return a.kind == endpoint.Pull }

// Carrier names what the event travelled in.
func (a attemptView) Carrier() string { return kindTexts[a.kind].carrier }

// PlaceInBatch counts from 1.
func (a attemptView) PlaceInBatch() int { return int(a.GetRequest().GetBatch().GetIndex()) + 1 }

var errorLabels = map[hookferryv1.AttemptError]string{
	hookferryv1.AttemptError_ATTEMPT_ERROR_TIMEOUT:               "Timed out",
	hookferryv1.AttemptError_ATTEMPT_ERROR_DNS:                   "Name not resolved",
	hookferryv1.AttemptError_ATTEMPT_ERROR_CONNECTION_REFUSED:    "Connection refused",
	hookferryv1.AttemptError_ATTEMPT_ERROR_TLS:                   "TLS failed",
	hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_EXPIRED:   "Certificate expired",
	hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_NAME:      "Wrong certificate",
	hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_UNTRUSTED: "Certificate not trusted",
	hookferryv1.AttemptError_ATTEMPT_ERROR_ADDRESS_REFUSED:       "Address refused",
	hookferryv1.AttemptError_ATTEMPT_ERROR_CLIENT_CERTIFICATE:    "Client certificate rejected",
	hookferryv1.AttemptError_ATTEMPT_ERROR_TOKEN_SERVER:          "Token server failed",
}

// Result is the HTTP status, or else the kind of error. The status that the log has for another kind of endpoint is none that it sent.
func (a attemptView) Result() string {
	switch status := int(a.GetResponse().GetStatus()); {
	case a.IsPull() && a.Succeeded():
		return "Acknowledged"
	case a.IsPull():
		return "Not acknowledged"
	case !a.IsHTTP() && a.Succeeded():
		return "Accepted"
	case !a.IsHTTP() && status != 0:
		return "Refused"
	case status != 0:
		return strings.TrimSpace(strconv.Itoa(status) + " " + http.StatusText(status))
	}
	return cmp.Or(errorLabels[a.GetErrorKind()], "Connection failed")
}

// Unsent reports whether the attempt ended at the token server, before the endpoint could take the request.
func (a attemptView) Unsent() bool {
	return a.GetErrorKind() == hookferryv1.AttemptError_ATTEMPT_ERROR_TOKEN_SERVER
}

// Problem is the error of an attempt that failed, and what to try.
func (a attemptView) Problem() string {
	if a.IsPull() {
		return "Your program received this, but did not acknowledge it within the lease. Acknowledge sooner, or ask for a longer lease."
	}
	// The log's text is written for the operator too.
	text := strings.Replace(a.GetError(), "The partner's token server", "Your token server", 1)
	return strings.TrimSpace(text + " " + a.advice())
}

// ShowsResponse is false where the log has nothing that the partner's side said.
func (a attemptView) ShowsResponse() bool {
	return a.IsHTTP() && a.GetResponse() != nil || !a.IsPull() && a.GetResponse().GetBody() != ""
}

// advice says what to try, where the error's own text does not.
func (a attemptView) advice() string {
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
