package webhook

import (
	"crypto/tls"
	"crypto/x509"
	"errors"

	"github.com/hookferry/hookferry/services/internal/outbound/egress"
)

const (
	enableModernTLS = "enable TLS 1.3 on the server, or TLS 1.2 with a cipher suite that has ECDHE and AES-GCM or ChaCha20"
	addSite         = "the server has no site or certificate for this name, so add one or correct the URL."
)

// adviceByAlert is keyed by the numbers of RFC 8446, section 6.
var adviceByAlert = map[tls.AlertError]string{
	70:  "the server has only TLS 1.1 or older, so " + enableModernTLS + ".",
	80:  "check that the server has a certificate for this name, and see its log.",
	112: addSite,
	120: "have the server offer http/1.1 or h2 in ALPN.",
}

// handshakeAdvice says what to change on the server. Servers use the same alert, or just hang up, for several causes, so the
// default names them all.
func handshakeAdvice(err error) string {
	if errors.Is(err, egress.ErrRenegotiating) {
		return "have the server renegotiate only once for a request."
	}
	if egress.IsOwnAlert(err) {
		return "check that nothing in front of the server, such as a firewall, alters the connection."
	}
	for alert, advice := range adviceByAlert {
		if egress.IsReceivedAlert(err, alert) {
			return advice
		}
	}
	return enableModernTLS + ". RSA key exchange and most CBC suites are refused. " +
		"Also check that the server has a valid certificate for this name."
}

func (s *server) certificateAdvice(err error) string {
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.IncompatibleUsage {
		return "use one that is issued for server authentication."
	}
	if s.identity.HasAuthorities() {
		return "it is not signed by the endpoint's CA. Save the authority that signed it, and serve its intermediate certificates with it."
	}
	return "use one from a public authority, and serve its intermediate certificates with it. Or save its authority as the endpoint's CA."
}
