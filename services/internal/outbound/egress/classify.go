package egress

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"syscall"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
)

// Classify returns the kind of error for a request that got no response, whatever its protocol.
func Classify(err error) hookferryv1.AttemptError {
	switch {
	case errors.Is(err, ErrRefused), errors.Is(err, ErrPlainHTTP), errors.Is(err, ErrProxyDenied):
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
	case errors.Is(err, ErrHandshake), IsAlert(err), IsOwnAlert(err):
		return hookferryv1.AttemptError_ATTEMPT_ERROR_TLS
	default:
		return hookferryv1.AttemptError_ATTEMPT_ERROR_CONNECTION
	}
}

// IsHangUp reports whether the connection was closed.
func IsHangUp(err error) bool { return tlsdial.HungUp(err) || errors.Is(err, net.ErrClosed) }

func isTimeout(err error) bool {
	netErr, ok := errors.AsType[net.Error](err)
	return ok && netErr.Timeout()
}

func isExpired(err error) bool {
	invalid, ok := errors.AsType[x509.CertificateInvalidError](err)
	return ok && invalid.Reason == x509.Expired
}

// IsAlert detects a rejection by a TLS server, such as for a missing client certificate. Under TLS 1.3 it arrives after our side of
// the handshake is done. The alert's type is not exported, so this matches the Op that crypto/tls sets.
func IsAlert(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == "remote error"
}

// IsReceivedAlert reports whether the server ended the connection with that alert.
func IsReceivedAlert(err error, alert tls.AlertError) bool {
	// The type of a received alert is not exported, but it prints as the exported one does.
	op, ok := errors.AsType[*net.OpError](err)
	return ok && IsAlert(err) && op.Err.Error() == alert.Error()
}

// IsOwnAlert detects that we ended a TLS connection after its handshake, such as at a corrupt record.
func IsOwnAlert(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == "local error"
}

func wraps[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
