package portal

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/delivery"
	"github.com/hookferry/hookferry/services/internal/storage/deliverylog"
)

const deletedEndpoint = "A deleted endpoint"

type deliveryTable struct {
	Rows []deliveryView
	// WithEndpoints is false where all rows are one endpoint's.
	WithEndpoints bool
	// List goes into each row's link, so that the delivery's page leads back to the same filters.
	List string
}

// deliveryView is a delivery as the templates show it.
type deliveryView struct {
	*deliverylog.Delivery
	Href, EndpointName string
	// Last is nil before the first attempt.
	Last *attemptView
	// Wait is set for a pending delivery.
	Wait wait
	// Hit is set in the results of a search.
	Hit control.Hit
}

func (req *request) viewDelivery(d *deliverylog.Delivery, endpointName string) deliveryView {
	return deliveryView{Delivery: d, Href: req.path("/deliveries/" + d.State.GetId()), EndpointName: cmp.Or(endpointName, deletedEndpoint), Last: req.lastAttempt(d)}
}

func (req *request) deliveryTable(deliveries []*deliverylog.Delivery, endpointNames map[string]string) deliveryTable {
	table := deliveryTable{WithEndpoints: endpointNames != nil}
	waits := req.waits(deliveries)
	for _, d := range deliveries {
		row := req.viewDelivery(d, endpointNames[d.State.GetEndpointId()])
		row.Wait = waits[d.State.GetId()]
		table.Rows = append(table.Rows, row)
	}
	return table
}

var statusBadges = map[delivery.Status]badge{
	delivery.Delivered: {"good", "Delivered"},
	delivery.Pending:   {"warn", "Pending"},
	delivery.Failed:    {"bad", "Failed"},
	delivery.Skipped:   {"idle", "Skipped"},
}

func (d deliveryView) Badge() badge    { return statusBadges[d.State.GetStatus()] }
func (d deliveryView) Pending() bool   { return d.State.GetStatus() == delivery.Pending }
func (d deliveryView) Succeeded() bool { return d.State.GetStatus() == delivery.Delivered }

// Unconverted reports whether its error is about the operator's expression, and not the partner's.
func (d deliveryView) Unconverted() bool { return d.State.GetReason() == delivery.ConversionError }

// attemptView is an attempt as the templates show it.
type attemptView struct {
	*hookferryv1.Attempt
	// Href is its delivery's page.
	Href string
}

func (req *request) lastAttempt(d *deliverylog.Delivery) *attemptView {
	if d.State.GetAttempt() == nil {
		return nil
	}
	return &attemptView{d.State.GetAttempt(), req.path("/deliveries/" + d.State.GetId())}
}

func (a attemptView) At() time.Time       { return a.GetStartedAt().AsTime() }
func (a attemptView) Took() time.Duration { return time.Duration(a.GetDurationMs()) * time.Millisecond }
func (a attemptView) Succeeded() bool     { return a.GetError() == "" }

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

// Result is the HTTP status, or else the kind of error.
func (a attemptView) Result() string {
	if status := int(a.GetResponse().GetStatus()); status != 0 {
		return strings.TrimSpace(strconv.Itoa(status) + " " + http.StatusText(status))
	}
	return cmp.Or(errorLabels[a.GetErrorKind()], "Connection failed")
}

// Advice says what to try, where the error's own text does not.
func (a attemptView) Advice() string {
	switch status := a.GetResponse().GetStatus(); {
	case a.GetErrorKind() == hookferryv1.AttemptError_ATTEMPT_ERROR_TIMEOUT:
		return "Answer first and do slow work afterwards, and check that no firewall drops our requests."
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return "Check the signing secret and any credentials in the endpoint's headers, and that no login, CSRF check or firewall is in the way."
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed, status == http.StatusGone:
		return "Check the URL's path, and that it accepts POST."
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
