package webhook

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
)

// The alerts of RFC 8446, section 6, with which a server turns a client certificate down.
const (
	handshakeFailure       tls.AlertError = 40
	badCertificate         tls.AlertError = 42
	unsupportedCertificate tls.AlertError = 43
	certificateRevoked     tls.AlertError = 44
	certificateExpired     tls.AlertError = 45
	certificateUnknown     tls.AlertError = 46
	unknownCA              tls.AlertError = 48
	accessDenied           tls.AlertError = 49
	certificateRequired    tls.AlertError = 116
)

const (
	addCertificate = "add one to the endpoint, or stop requiring a client certificate for this URL."
	trustIssuer    = "have the server trust its issuer, and save any intermediate certificates with it."
)

var adviceByCertificateAlert = map[tls.AlertError]string{
	badCertificate:         trustIssuer,
	unsupportedCertificate: "the server does not take its kind of key or its usage, so use another.",
	certificateRevoked:     "it has been revoked, so save a new one.",
	certificateExpired:     "by the server's clock it has expired, or one in its chain has, so save its renewal.",
	certificateUnknown:     trustIssuer,
	unknownCA:              trustIssuer,
	accessDenied:           "have the server allow its subject.",
	certificateRequired:    trustIssuer,
}

// explainCertificateAlert returns no text unless err is about the client certificate. asked says that the server asked for one
// in this request's handshake.
func (s *server) explainCertificateAlert(err error, asked bool) (hookferryv1.AttemptError, string) {
	const otherwise = hookferryv1.AttemptError_ATTEMPT_ERROR_TLS
	for alert, advice := range adviceByCertificateAlert {
		// Firewalls deny access for other reasons too.
		if egress.IsReceivedAlert(err, alert) && (asked || alert != accessDenied) {
			return s.explainCertificate(otherwise, advice)
		}
	}
	// TLS 1.2 has no alert for a missing certificate, and some servers send none for a bad one.
	if asked && (egress.IsReceivedAlert(err, handshakeFailure) || errors.Is(err, egress.ErrHandshake) && isHangUp(err)) {
		return s.explainCertificate(otherwise, trustIssuer)
	}
	return otherwise, ""
}

// explainCertificatePage is for nginx, which finishes the handshake, and then responds with one of its error pages.
func (s *server) explainCertificatePage(status int, body string) (hookferryv1.AttemptError, string) {
	const otherwise, nginxBadCertificate, nginxNoCertificate = hookferryv1.AttemptError_ATTEMPT_ERROR_STATUS, 495, 496
	if status == nginxBadCertificate || status == nginxNoCertificate || status == http.StatusBadRequest &&
		(strings.Contains(body, "No required SSL certificate was sent") || strings.Contains(body, "The SSL certificate error")) {
		return s.explainCertificate(otherwise, trustIssuer)
	}
	return otherwise, ""
}

// explainCertificate gives an endpoint that has no certificate the kind otherwise, as programs expect of it.
func (s *server) explainCertificate(otherwise hookferryv1.AttemptError, advice string) (hookferryv1.AttemptError, string) {
	ours := s.identity.Certificate()
	switch {
	case ours == nil:
		return otherwise, s.url.Host + " wants a client certificate, and the endpoint has none: " + addCertificate
	case time.Now().After(ours.NotAfter):
		advice = "it expired on " + ours.NotAfter.UTC().Format(time.DateOnly) + ", so save its renewal."
	case len(ours.ExtKeyUsage) > 0 && !slices.Contains(ours.ExtKeyUsage, x509.ExtKeyUsageClientAuth) && !slices.Contains(ours.ExtKeyUsage, x509.ExtKeyUsageAny):
		advice = "it is not issued for client authentication, so use one that is."
	}
	return hookferryv1.AttemptError_ATTEMPT_ERROR_CLIENT_CERTIFICATE, s.url.Host + " rejected the endpoint's client certificate: " + advice
}
