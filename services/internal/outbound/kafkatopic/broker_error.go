package kafkatopic

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/outbound/egress"
	"github.com/hookferry/hookferry/services/internal/outbound/queue"
)

// brokerError is a failure of the connection to a broker.
type brokerError struct {
	broker string
	err    error
}

func (e *brokerError) Error() string { return e.broker + ": " + e.err.Error() }
func (e *brokerError) Unwrap() error { return e.err }

// atBroker names the broker in an error, unless that is its response.
func atBroker(broker string, err error) error {
	if _, refused := errors.AsType[*queue.Refusal](err); refused || err == nil {
		return err
	}
	return &brokerError{broker, err}
}

func isBrokerError(err error) bool {
	_, broke := errors.AsType[*brokerError](err)
	return broke
}

func isRefusedAddress(err error) bool {
	return egress.Classify(err) == hookferryv1.AttemptError_ATTEMPT_ERROR_ADDRESS_REFUSED
}

// diagnose returns a [queue.NoResponse], unless the failure was on our side.
func (s *session) diagnose(ctx context.Context, failure *brokerError) error {
	if egress.IsExhaustion(failure) || errors.Is(failure, egress.ErrProxy) || ctx.Err() != nil {
		return failure
	}
	kind := egress.Classify(failure)
	if !isRefusedAddress(failure) {
		if err := s.tracked.Fault(); err != nil {
			return err
		}
		if err := s.connector.guard.CheckProxy(context.WithoutCancel(ctx)); err != nil {
			return err
		}
	}
	text := s.explain(kind, failure)
	if !slices.Contains(s.seeds, failure.broker) {
		text += " The cluster gave us that address: check its advertised.listeners."
	}
	return &queue.NoResponse{Kind: kind, Text: text}
}

// explain never quotes an error of the network, which would name our own address or our DNS server.
func (s *session) explain(kind hookferryv1.AttemptError, failure *brokerError) string {
	const checkListener = "check that the port is a Kafka listener, and that it uses TLS and SASL as the endpoint does."
	broker := "The broker " + failure.broker
	switch kind {
	case hookferryv1.AttemptError_ATTEMPT_ERROR_ADDRESS_REFUSED:
		return "Nothing was sent: " + explainRefusal(failure)
	case hookferryv1.AttemptError_ATTEMPT_ERROR_TIMEOUT:
		return fmt.Sprintf("%s did not answer within the timeout of %s.", broker, s.Profile.Timeout)
	case hookferryv1.AttemptError_ATTEMPT_ERROR_DNS:
		host, _, _ := net.SplitHostPort(failure.broker)
		return "DNS gave no address for the broker " + host + ": check the name and its records."
	case hookferryv1.AttemptError_ATTEMPT_ERROR_CONNECTION_REFUSED:
		return broker + " refused the connection: check that it is running and listens on that port."
	case hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_EXPIRED:
		return broker + " has a TLS certificate that has expired or is not valid yet: renew it."
	case hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_NAME:
		return broker + " has a TLS certificate for another name: add this one to its subject alternative names."
	case hookferryv1.AttemptError_ATTEMPT_ERROR_CERTIFICATE_UNTRUSTED:
		return broker + " has a TLS certificate that is not trusted: save the authority that signed it as the endpoint's CA."
	case hookferryv1.AttemptError_ATTEMPT_ERROR_TLS:
		return broker + " made no TLS connection: check that the port uses TLS 1.2 or later, and that the endpoint has the client certificate that it needs, if any."
	}
	hungUp := egress.IsHangUp(failure)
	switch _, duringLogin := errors.AsType[loginError](failure); {
	case errors.Is(failure, errNotKafka):
		return broker + " cannot be used, because " + failure.err.Error() + ": " + checkListener
	case hungUp && duringLogin:
		return broker + " closed the connection during the login: check the username and the password."
	case hungUp && s.tracked.CertificateAsked():
		return broker + " closed the connection after asking for a client certificate: check that the endpoint has one that it accepts, and any SASL login."
	case hungUp:
		return broker + " closed the connection before it had answered: " + checkListener
	}
	return broker + " could not be reached: check its address, and that no firewall is in the way."
}

func explainRefusal(failure *brokerError) string {
	switch {
	case errors.Is(failure, egress.ErrPlainHTTP):
		return "a connection to " + failure.broker + " is not allowed without TLS. Use a TLS listener, and turn plaintext off."
	case errors.Is(failure, egress.ErrProxyDenied):
		return "our proxy does not allow connections to " + failure.broker + ". Use another address or port, or ask us to allow it."
	}
	return failure.broker + " leads to a private or reserved address, which is not allowed. Every broker must be reachable from the internet."
}
