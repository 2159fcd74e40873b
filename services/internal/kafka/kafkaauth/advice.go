package kafkaauth

import (
	"errors"
	"fmt"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
)

// credentialsError is a failure to obtain the credentials for the broker.
type credentialsError struct {
	cause  error
	advice string
}

func (e *credentialsError) Error() string { return "get credentials for Kafka: " + e.cause.Error() }

// Advice says which setting to check after a request failed. It is empty if the error suggests none.
func (c Config) Advice(err error) string {
	if failure, ok := errors.AsType[*credentialsError](err); ok {
		return failure.advice
	}
	if advice := tlsdial.Advice("kafka", err); advice != "" {
		return advice
	}
	switch {
	case errors.Is(err, kerr.SaslAuthenticationFailed):
		return c.credentialsAdvice()
	case errors.Is(err, kerr.UnsupportedSaslMechanism):
		return "the broker does not offer " + c.SASL + ": choose another --kafka-sasl"
	case errors.Is(err, kerr.IllegalSaslState):
		return "the broker takes no SASL on this port: leave out --kafka-sasl, or use its SASL port"
	case errors.As(err, new(*kgo.ErrFirstReadEOF)), tlsdial.HungUp(err):
		return "the broker hung up: check that --kafka-tls, --kafka-cert-file and --kafka-sasl are what this port expects"
	}
	return ""
}

// Explain adds the advice, if there is any, to err.
func (c Config) Explain(err error) error {
	if advice := c.Advice(err); advice != "" {
		return fmt.Errorf("%w; %s", err, advice)
	}
	return err
}

func (c Config) credentialsAdvice() string {
	switch c.mechanismName() {
	case OAuthBearer:
		return "the broker refused the token: check its issuer, audience, scopes and expiry, and --kafka-oauth-extensions"
	case AWSMSKIAM:
		return "allow the IAM role kafka-cluster:Connect on the cluster"
	}
	return "check --kafka-username and --kafka-password, and that the user has a password for " + c.SASL
}
