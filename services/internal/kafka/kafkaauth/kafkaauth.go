// Package kafkaauth turns TLS and SASL settings into options for a Kafka client.
package kafkaauth

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"

	"github.com/hookferry/hookferry/services/internal/platform/tlsdial"
)

// The SASL mechanisms, as --kafka-sasl names them.
const (
	Plain       = "plain"
	ScramSHA256 = "scram-sha-256"
	ScramSHA512 = "scram-sha-512"
	OAuthBearer = "oauthbearer"
	AWSMSKIAM   = "aws-msk-iam"
)

// Config holds the TLS and SASL settings. Its zero value is plain text with no authentication.
type Config struct {
	TLS   bool
	Files tlsdial.Files
	// SASL names a mechanism, in upper or lower case, or is empty.
	SASL               string
	Username, Password string
	OAuth              OAuth
}

// Encrypted reports whether TLS is on. Certificate files imply it, and so does MSK IAM, which requires TLS.
func (c Config) Encrypted() bool {
	return c.TLS || c.Files != tlsdial.Files{} || c.mechanismName() == AWSMSKIAM
}

// Exposed reports whether a password or token would cross the network unencrypted.
func (c Config) Exposed() bool {
	return !c.Encrypted() && (c.mechanismName() == Plain || c.mechanismName() == OAuthBearer)
}

// Options validates the settings and returns the client options. It makes no connection.
func (c Config) Options(ctx context.Context) (options []kgo.Opt, err error) {
	mechanism, err := c.mechanism(ctx)
	if err != nil {
		return nil, err
	}
	if mechanism != nil {
		options = append(options, kgo.SASL(mechanism))
	}
	if c.Encrypted() {
		dialer, err := tlsdial.New("kafka", c.Files, nil)
		if err != nil {
			return nil, err
		}
		options = append(options, kgo.Dialer(dialer.DialContext))
	}
	return options, nil
}

// mechanismName also takes Kafka's own spelling, such as AWS_MSK_IAM.
func (c Config) mechanismName() string { return strings.ReplaceAll(strings.ToLower(c.SASL), "_", "-") }

func (c Config) mechanism(ctx context.Context) (sasl.Mechanism, error) {
	name := c.mechanismName()
	if name != OAuthBearer && c.OAuth.isSet() {
		return nil, errors.New("the --kafka-oauth flags need --kafka-sasl=oauthbearer")
	}
	switch name {
	case "":
		return nil, c.refusePassword()
	case Plain:
		return plain.Auth{User: c.Username, Pass: c.Password}.AsMechanism(), c.requirePassword()
	case ScramSHA256:
		return scram.Auth{User: c.Username, Pass: c.Password}.AsSha256Mechanism(), c.requirePassword()
	case ScramSHA512:
		return scram.Auth{User: c.Username, Pass: c.Password}.AsSha512Mechanism(), c.requirePassword()
	case OAuthBearer:
		mechanism, err := c.OAuth.mechanism()
		return mechanism, errors.Join(err, c.refusePassword())
	case AWSMSKIAM:
		mechanism, err := mskIAM(ctx)
		return mechanism, errors.Join(err, c.refusePassword())
	}
	return nil, fmt.Errorf("--kafka-sasl must be plain, scram-sha-256, scram-sha-512, oauthbearer or aws-msk-iam, not %q", c.SASL)
}

func (c Config) requirePassword() error {
	if c.Username == "" || c.Password == "" {
		return fmt.Errorf("--kafka-sasl=%s needs --kafka-username and --kafka-password", c.SASL)
	}
	return nil
}

func (c Config) refusePassword() error {
	if c.Username != "" || c.Password != "" {
		return errors.New("--kafka-username and --kafka-password need --kafka-sasl to be plain, scram-sha-256 or scram-sha-512")
	}
	return nil
}
