package tlsdial

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"syscall"
)

// Advice says how to fix a failed handshake with a backend. It is empty for any other error.
func Advice(backEnd string, err error) string {
	var alert *net.OpError
	switch {
	case errors.As(err, new(x509.UnknownAuthorityError)):
		return fmt.Sprintf("give the authority that signed the server's certificate in --%s-ca-file", backEnd)
	case errors.As(err, new(x509.HostnameError)):
		return "reach the server, and have it advertise itself, by a name that is in its certificate"
	case errors.As(err, new(x509.CertificateInvalidError)):
		return "renew the server's certificate, or correct this machine's clock"
	case errors.As(err, new(tls.RecordHeaderError)):
		return "the server does not speak TLS on this port: use its TLS port, or turn TLS off"
	case errors.As(err, &alert) && alert.Op == "remote error":
		return fmt.Sprintf("the server refused the handshake: give a certificate that it trusts in --%s-cert-file and --%[1]s-key-file", backEnd)
	}
	return ""
}

// HungUp reports whether the server closed the connection. Under TLS 1.3 that can be the only sign of a rejected
// certificate, because the client's first write may fail before it reads the alert.
func HungUp(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}
