package webhook

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
)

// maxQuoteBytes limits how much of a receiver's text an error message quotes.
const maxQuoteBytes = 300

// notInURL has the characters that RFC 3986 forbids and that we may send as they were typed, since a receiver may compare
// the URL as text.
const notInURL = "\"<>[\\]^`{|}"

// explainStatus tells a partner why a response did not count as delivered.
func (s *server) explainStatus(response *http.Response, body string) (hookferryv1.AttemptError, string) {
	code := response.StatusCode
	summary := strings.TrimSpace(fmt.Sprintf("The endpoint answered %d %s", code, http.StatusText(code)))
	if kind, text := s.explainCertificatePage(code, body); text != "" {
		return kind, summary + ". " + text
	}
	if code == http.StatusBadRequest && strings.ContainsAny(s.url.RequestURI(), notInURL) {
		return hookferryv1.AttemptError_ATTEMPT_ERROR_STATUS, summary + ". Some servers, such as Tomcat, refuse a URL that has any of " +
			notInURL + " in it, as this one does: percent-encode them, such as | as %7C."
	}
	if code < http.StatusMultipleChoices || code >= http.StatusBadRequest {
		return hookferryv1.AttemptError_ATTEMPT_ERROR_STATUS, summary + "; only a 2xx status counts as delivered."
	}
	if location := response.Header.Get("Location"); location != "" {
		if absolute, err := s.url.Parse(location); err == nil {
			location = absolute.String()
		}
		summary += ", pointing to " + s.quote(s.redactor.RedactLocation(location))
	}
	return hookferryv1.AttemptError_ATTEMPT_ERROR_REDIRECT,
		summary + ". Redirects are not followed: register the new URL for this endpoint."
}

// explainNoResponse tells a partner why there was no response.
func (s *server) explainNoResponse(err error, certificateAsked bool) *noResponse {
	if kind, text := s.explainCertificateAlert(err, certificateAsked); text != "" {
		return &noResponse{kind, text}
	}
	kind := egress.Classify(err)
	if errors.Is(err, errTimedOut) {
		kind = hookferryv1.AttemptError_ATTEMPT_ERROR_TIMEOUT
	}
	failure := &noResponse{kind, s.explainFailure(kind, err)}
	if certificateAsked && kind == hookferryv1.AttemptError_ATTEMPT_ERROR_CONNECTION {
		// Under TLS 1.3, a server that turns a certificate down without an alert looks like any that hangs up.
		failure.text += " It had asked for a client certificate: if it needs one, check that the endpoint has one that it accepts."
	}
	return failure
}

func (s *server) explainFailure(kind hookferryv1.AttemptError, err error) string {
	host, hostPort := s.url.Hostname(), s.url.Host
	switch kind {
	case hookferryv1.AttemptError_ATTEMPT_ERROR_ADDRESS_REFUSED:
		return "Nothing was sent: " + s.explainRefusal(err)
	case hookferryv1.AttemptError_ATTEMPT_ERROR_TIMEOUT:
		return ""
	case hookferryv1.AttemptError_ATTEMPT_ERROR_DNS:
		// err is not quoted, because it names our DNS server.
		if dns, ok := errors.AsType[*net.DNSError](err); ok && dns.IsNotFound {
			return "DNS has no address for " + host + ": check the URL and the name's records."
		}
		return "The DNS lookup of " + host + " failed: its name servers gave an error or no answer."
	case hookferryv1.AttemptError_ATTEMPT_ERROR_CONNECTION_REFUSED:
		return "Connection refused by " + hostPort + ": check that the server is running and listens on that port."
	case hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_EXPIRED:
		return "The TLS certificate of " + host + ", or one in its chain, has expired or is not valid yet: renew it."
	case hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_NAME:
		return "The server's TLS certificate is not for " + host + ": correct the URL, " +
			"or use a certificate that has this name among its subject alternative names."
	case hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_UNTRUSTED:
		return "The TLS certificate of " + host + " is not trusted: " + s.certificateAdvice(err)
	case hookferryv1.AttemptError_ATTEMPT_ERROR_TLS:
		if record, ok := errors.AsType[tls.RecordHeaderError](err); ok && record.Conn != nil {
			return hostPort + " does not speak TLS: check the URL's scheme and port."
		}
		return "No TLS connection to " + hostPort + " could be made (" + s.quoteError(err) + "): " + handshakeAdvice(err)
	default:
		if isHangUp(err) {
			return hostPort + " closed the connection before it had answered."
		}
		return "The connection to " + hostPort + " gave no usable HTTP answer (" + s.quoteError(err) + ")."
	}
}

func (s *server) explainRefusal(err error) string {
	switch host := s.url.Hostname(); {
	case errors.Is(err, egress.ErrLeavesNetworks):
		return host + " is not in a network where http:// is allowed. Change the URL to https://."
	case errors.Is(err, egress.ErrPlainHTTP):
		return "only https:// URLs are allowed. Change the URL."
	case errors.Is(err, egress.ErrProxyDenied):
		return "our proxy does not allow connections to " + s.url.Host + ". Use another address or port, or ask us to allow it."
	default:
		return host + " leads to a private or reserved address, which is not allowed. Use a URL that is reachable from the internet."
	}
}

// quoteError omits the socket's addresses, because one of them is ours.
func (s *server) quoteError(err error) string {
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return s.quoteError(op.Err)
	}
	return s.quote(err.Error())
}

// quote redacts, sanitizes and truncates text that may come from a receiver.
func (s *server) quote(text string) string {
	text = sanitize(s.redactor.Redact(text))
	if len(text) > maxQuoteBytes {
		return truncate(text, maxQuoteBytes) + "…"
	}
	return text
}
