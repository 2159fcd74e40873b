package webhook

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
)

// maxQuoteBytes bounds the part of an explanation that a receiver can write.
const maxQuoteBytes = 300

// explainStatus tells a partner why an answer did not deliver.
func explainStatus(target *Target, response *http.Response) (hookferryv1.AttemptError, string) {
	code := response.StatusCode
	answered := strings.TrimSpace(fmt.Sprintf("The endpoint answered %d %s", code, http.StatusText(code)))
	if code < http.StatusMultipleChoices || code >= http.StatusBadRequest {
		return hookferryv1.AttemptError_ATTEMPT_ERROR_STATUS, answered + "; only a 2xx status counts as delivered."
	}
	if location := response.Header.Get("Location"); location != "" {
		if absolute, err := target.url.Parse(location); err == nil {
			location = absolute.String()
		}
		answered += ", pointing to " + target.quote(credentials.MaskURL(location))
	}
	return hookferryv1.AttemptError_ATTEMPT_ERROR_REDIRECT,
		answered + ". Redirects are not followed: register the new URL for this endpoint."
}

// explainFailure tells a partner why no answer came.
func explainFailure(r Request, kind hookferryv1.AttemptError, err error) string {
	host, hostPort := r.Target.url.Hostname(), r.Target.url.Host
	switch kind {
	case hookferryv1.AttemptError_ATTEMPT_ERROR_ADDRESS_REFUSED:
		if errors.Is(err, egress.ErrPlainHTTP) {
			return "Nothing was sent: only https:// URLs are allowed. Change the endpoint's URL."
		}
		return "Nothing was sent: " + host + " leads to a private or reserved address, which is not allowed. " +
			"Use a URL that is reachable from the internet."
	case hookferryv1.AttemptError_ATTEMPT_ERROR_TIMEOUT:
		return fmt.Sprintf("The endpoint did not answer within the timeout of %s.", r.Profile.Timeout)
	case hookferryv1.AttemptError_ATTEMPT_ERROR_DNS:
		return explainLookup(host, err)
	case hookferryv1.AttemptError_ATTEMPT_ERROR_CONNECTION_REFUSED:
		return "Connection refused by " + hostPort + ": check that the server is running and listens on that port."
	case hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_EXPIRED:
		return "The TLS certificate of " + host + " has expired or is not valid yet: renew it."
	case hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_NAME:
		return "The server's TLS certificate is not for " + host + ": correct the URL or the certificate."
	case hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_UNTRUSTED:
		return "The TLS certificate of " + host + " is not trusted: " +
			"use one from a public authority, and serve its intermediate certificates with it."
	case hookferryv1.AttemptError_ATTEMPT_ERROR_TLS:
		return explainHandshake(r.Target, err)
	default:
		return explainConnection(r.Target, err)
	}
}

// explainLookup does not quote err, which names our DNS server.
func explainLookup(host string, err error) string {
	if dns, ok := errors.AsType[*net.DNSError](err); ok && dns.IsNotFound {
		return "DNS has no address for " + host + ": check the URL and the name's records."
	}
	return "The DNS lookup of " + host + " failed: its name servers gave an error or no answer."
}

func explainHandshake(target *Target, err error) string {
	if wraps[tls.RecordHeaderError](err) {
		return target.url.Host + " does not speak TLS: check the URL's scheme and port."
	}
	return "No TLS connection to " + target.url.Host + " could be made (" + target.quoteError(err) + ")."
}

func explainConnection(target *Target, err error) string {
	if isHangUp(err) {
		return target.url.Host + " closed the connection before it had answered."
	}
	return "The connection to " + target.url.Host + " gave no usable HTTP answer (" + target.quoteError(err) + ")."
}

// quoteError leaves out the addresses of a socket, of which one is ours.
func (t *Target) quoteError(err error) string {
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return t.quoteError(op.Err)
	}
	return t.quote(err.Error())
}

// quote makes text that a receiver had a hand in fit for the log.
func (t *Target) quote(text string) string {
	text = storable(t.redactor.redact(text))
	if len(text) > maxQuoteBytes {
		return clip(text, maxQuoteBytes) + "…"
	}
	return text
}
