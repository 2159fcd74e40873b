package webhook_test

import (
	"testing"
	"testing/synctest"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"
	stripe "github.com/stripe/stripe-go/v85/webhook"

	"github.com/hookferry/hookferry/pkg/signature"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

func TestTheOldSecretSignsUntilTheOverlapEnds(t *testing.T) {
	for scheme, verify := range map[profile.Signature]func(got received, secret string) error{
		profile.SignatureTimestamped: func(got received, secret string) error {
			return stripe.ValidatePayload(got.body, got.Header.Get("X-Localoy-Signature"), secret)
		},
		profile.SignatureStandard: func(got received, secret string) error {
			library, err := standardwebhooks.NewWebhook(secret)
			require.NoError(t, err)
			return library.Verify(got.body, got.Header)
		},
		profile.SignatureEd25519: func(got received, secret string) error {
			return signature.VerifyStandard(got.Header, got.body, credentials.PublicKey(secret))
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			d := credentials.Credentials{URL: shopURL, Secret: secret}
			require.NoError(t, d.Rotate(credentials.NewSecret(), time.Now(), time.Hour))
			attempt, r := openReceiver(t, d), request(t, "localoy", shopURL).Request
			r.Profile.Signature = scheme

			time.Sleep(time.Hour - time.Millisecond)
			during := attempt(r)
			require.NoError(t, verify(during, secret), scheme)
			require.NoError(t, verify(during, d.Secret), scheme)

			time.Sleep(time.Millisecond)
			after := attempt(r)
			require.Error(t, verify(after, secret), scheme)
			require.NoError(t, verify(after, d.Secret), scheme)
		})
	}
}
