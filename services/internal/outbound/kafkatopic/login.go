package kafkatopic

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/outbound/queue"
)

// maxIterations is Kafka's own limit. The broker chooses the number, and we do the work.
const maxIterations = 16384

func mechanismOf(settings *credentials.Kafka) sasl.Mechanism {
	switch auth := (scram.Auth{User: settings.Username, Pass: settings.Password}); settings.Mechanism() {
	case credentials.SASLScramSHA256:
		return auth.AsSha256Mechanism()
	case credentials.SASLScramSHA512:
		return auth.AsSha512Mechanism()
	}
	return plain.Auth{User: settings.Username, Pass: settings.Password}.AsMechanism()
}

func (c *conn) logIn(ctx context.Context, settings *credentials.Kafka) error {
	mechanism := mechanismOf(settings)
	var handshake kmsg.SASLHandshakeResponse
	if err := c.call(ctx, &kmsg.SASLHandshakeRequest{Version: 1, Mechanism: mechanism.Name()}, &handshake); err != nil {
		return err
	}
	if handshake.ErrorCode != 0 {
		return refusalOf(handshake.ErrorCode, new("It offers: "+strings.Join(handshake.SupportedMechanisms, ", ")))
	}
	login, next, err := mechanism.Authenticate(ctx, c.address)
	for done := false; err == nil && !done; {
		var reply kmsg.SASLAuthenticateResponse
		if err := c.call(ctx, &kmsg.SASLAuthenticateRequest{Version: c.authenticateVersion, SASLAuthBytes: next}, &reply); err != nil {
			return loginError{err}
		}
		if reply.ErrorCode != 0 {
			return refusalOf(reply.ErrorCode, reply.ErrorMessage)
		}
		// The broker closes a connection that is used after its session, so it is replaced well before.
		if millis := reply.SessionLifetimeMillis; millis > 0 && millis < 2*maxConnAge.Milliseconds() {
			c.expiresAt = time.Now().Add(time.Duration(millis) * time.Millisecond / 2)
		}
		if err = checkIterations(reply.SASLAuthBytes); err == nil {
			done, next, err = login.Challenge(reply.SASLAuthBytes)
		}
	}
	if err != nil {
		return &queue.Refusal{
			Status: http.StatusUnauthorized, Response: err.Error(),
			Advice: "We did not accept the broker's side of the login: check the password, and that the broker is yours.",
		}
	}
	return nil
}

func checkIterations(challenge []byte) error {
	for field := range bytes.SplitSeq(challenge, []byte(",")) {
		if digits, found := bytes.CutPrefix(field, []byte("i=")); found {
			if count, _ := strconv.Atoi(string(digits)); count > maxIterations {
				return errors.New("the broker asks for more than " + strconv.Itoa(maxIterations) + " SCRAM iterations")
			}
		}
	}
	return nil
}

// loginError is a connection that broke during the login, which is how some brokers refuse one.
type loginError struct{ error }

func (e loginError) Unwrap() error { return e.error }
