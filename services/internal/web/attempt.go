package web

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

// AttemptView is an attempt as the templates show it.
type AttemptView struct {
	*hookferryv1.Attempt
	// Href is its delivery's page.
	Href     string
	kind     endpoint.Kind
	audience Audience
}

// KindOf goes by the logged address if the endpoint was deleted.
func KindOf(d *deliverylog.Delivery, e *control.Endpoint) endpoint.Kind {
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

func (a AttemptView) At() time.Time       { return a.GetStartedAt().AsTime() }
func (a AttemptView) Took() time.Duration { return time.Duration(a.GetDurationMs()) * time.Millisecond }
func (a AttemptView) Succeeded() bool     { return a.GetError() == "" }
func (a AttemptView) IsHTTP() bool        { return a.kind == endpoint.HTTP }
func (a AttemptView) IsPull() bool        { return a.kind == endpoint.Pull }

var carriers = map[endpoint.Kind]string{endpoint.HTTP: "Request", endpoint.Pull: "Item", endpoint.SQS: "Message", endpoint.Kafka: "Record"}

// Carrier names what the event travelled in.
func (a AttemptView) Carrier() string { return carriers[a.kind] }

// PlaceInBatch counts from 1.
func (a AttemptView) PlaceInBatch() int { return int(a.GetRequest().GetBatch().GetIndex()) + 1 }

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
func (a AttemptView) Result() string {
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
func (a AttemptView) Unsent() bool {
	return a.GetErrorKind() == hookferryv1.AttemptError_ATTEMPT_ERROR_TOKEN_SERVER
}

// ShowsResponse is false where the log has nothing that the partner's side said.
func (a AttemptView) ShowsResponse() bool {
	return a.IsHTTP() && a.GetResponse() != nil || !a.IsPull() && a.GetResponse().GetBody() != ""
}
