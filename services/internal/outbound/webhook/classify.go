package webhook

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"syscall"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
)

// classify returns the kind of error for a request that got no status.
func classify(err error) hookferryv1.AttemptError {
	switch {
	case errors.Is(err, egress.ErrRefused), errors.Is(err, egress.ErrPlainHTTP), errors.Is(err, egress.ErrProxyDenied):
		return hookferryv1.AttemptError_ATTEMPT_ERROR_ADDRESS_REFUSED
	case wraps[*net.DNSError](err):
		return hookferryv1.AttemptError_ATTEMPT_ERROR_DNS
	case isTimeout(err):
		return hookferryv1.AttemptError_ATTEMPT_ERROR_TIMEOUT
	case errors.Is(err, syscall.ECONNREFUSED):
		return hookferryv1.AttemptError_ATTEMPT_ERROR_CONNECTION_REFUSED
	case isExpired(err):
		return hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_EXPIRED
	case wraps[x509.HostnameError](err):
		return hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_NAME
	case wraps[*tls.CertificateVerificationError](err):
		return hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_UNTRUSTED
	case errors.Is(err, egress.ErrHandshake), egress.IsAlert(err), isOwnAlert(err):
		return hookferryv1.AttemptError_ATTEMPT_ERROR_TLS
	default:
		return hookferryv1.AttemptError_ATTEMPT_ERROR_CONNECTION
	}
}

func isTimeout(err error) bool {
	netErr, ok := errors.AsType[net.Error](err)
	return ok && netErr.Timeout() || errors.Is(err, errTimedOut)
}

func isExpired(err error) bool {
	invalid, ok := errors.AsType[x509.CertificateInvalidError](err)
	return ok && invalid.Reason == x509.Expired
}

func isReceivedAlert(err error, alert tls.AlertError) bool {
	// The type of a received alert is not exported, but it prints as the exported one does.
	op, ok := errors.AsType[*net.OpError](err)
	return ok && egress.IsAlert(err) && op.Err.Error() == alert.Error()
}

// isOwnAlert detects that we ended a TLS connection after its handshake, such as at a corrupt record.
func isOwnAlert(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == "local error"
}

func wraps[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
