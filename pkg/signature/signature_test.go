package signature_test

import (
	"encoding/base64"
	"flag"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"
	stripe "github.com/stripe/stripe-go/v85/webhook"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/pkg/signature"
)

const (
	headerName = "X-Acme-Signature"
	eventID    = "ord-1042-paid"
	newSecret  = "whsec_bmV3IG5ldyBuZXcgbmV3IG5ldyBuZXcgbmV3IG5ldyE="
	oldSecret  = "whsec_b2xkIG9sZCBvbGQgb2xkIG9sZCBvbGQgb2xkIG9sZCE="
)

var (
	payload = []byte(`{"n":731958204417265093,"h":"<b>&é"}`)
	noon    = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
)

func TestMain(m *testing.M) {
	// A default, so that runs repeat; -rapid.seed still overrides it.
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

// scheme gives both schemes one shape, so that every rule is tested on each.
type scheme struct {
	sign   func(at time.Time, body []byte, secrets ...string) (http.Header, error)
	verify func(header http.Header, body []byte, secret string, options ...signature.Option) error
}

var timestamped = scheme{
	sign: func(at time.Time, body []byte, secrets ...string) (http.Header, error) {
		signed, err := signature.SignTimestamped(at, body, secrets...)
		return http.Header{headerName: {signed}}, err
	},
	verify: func(header http.Header, body []byte, secret string, options ...signature.Option) error {
		return signature.VerifyTimestamped(header, headerName, body, secret, options...)
	},
}

var standard = scheme{
	sign: func(at time.Time, body []byte, secrets ...string) (http.Header, error) {
		signed, err := signature.SignStandard(eventID, at, body, secrets...)
		return standardHeader(eventID, strconv.FormatInt(at.Unix(), 10), signed), err
	},
	verify: signature.VerifyStandard,
}

func standardHeader(id, timestamp, signed string) http.Header {
	return http.Header{signature.HeaderID: {id}, signature.HeaderTimestamp: {timestamp}, signature.HeaderSignature: {signed}}
}

func (s scheme) signed(t require.TestingT, at time.Time, body []byte, secrets ...string) http.Header {
	header, err := s.sign(at, body, secrets...)
	require.NoError(t, err)
	return header
}

func forEachScheme(t *testing.T, test func(*testing.T, scheme)) {
	t.Run("timestamped", func(t *testing.T) { test(t, timestamped) })
	t.Run("standard", func(t *testing.T) { test(t, standard) })
}

func TestAgreesWithStripe(t *testing.T) {
	ours := timestamped.signed(t, time.Now(), payload, newSecret, oldSecret).Get(headerName)
	require.NoError(t, stripe.ValidatePayload(payload, ours, newSecret))
	require.NoError(t, stripe.ValidatePayload(payload, ours, oldSecret))

	theirs := stripe.GenerateTestSignedPayload(&stripe.UnsignedPayload{Payload: payload, Secret: newSecret})
	require.NoError(t, timestamped.verify(http.Header{headerName: {theirs.Header}}, payload, newSecret))
}

func TestAgreesWithStandardWebhooks(t *testing.T) {
	ours := standard.signed(t, time.Now(), payload, newSecret, oldSecret)
	for _, secret := range []string{newSecret, oldSecret} {
		library, err := standardwebhooks.NewWebhook(secret)
		require.NoError(t, err)
		require.NoError(t, library.Verify(payload, ours))

		theirs, err := library.Sign(eventID, noon, payload)
		require.NoError(t, err)
		require.Equal(t, theirs, standard.signed(t, noon, payload, secret).Get(signature.HeaderSignature))
	}
}

func TestTolerance(t *testing.T) {
	forEachScheme(t, func(t *testing.T, s scheme) {
		header := s.signed(t, noon, payload, newSecret)
		after := func(age time.Duration, options ...signature.Option) error {
			return s.verify(header, payload, newSecret, append(options, signature.WithTime(noon.Add(age)))...)
		}
		require.NoError(t, after(5*time.Minute))
		require.NoError(t, after(-5*time.Minute))
		require.ErrorIs(t, after(5*time.Minute+time.Second), signature.ErrOutsideTolerance)
		require.ErrorIs(t, after(-5*time.Minute-time.Second), signature.ErrOutsideTolerance)
		require.NoError(t, after(time.Hour, signature.WithTolerance(time.Hour)))
		require.ErrorIs(t, after(time.Second, signature.WithTolerance(0)), signature.ErrOutsideTolerance)

		farFuture := s.signed(t, time.Unix(1<<62, 0), payload, newSecret)
		require.ErrorIs(t, s.verify(farFuture, payload, newSecret), signature.ErrOutsideTolerance)
	})
}

func TestUnusableSecrets(t *testing.T) {
	forEachScheme(t, func(t *testing.T, s scheme) {
		_, err := s.sign(noon, payload)
		require.ErrorIs(t, err, signature.ErrInvalidSecret)
		_, err = s.sign(noon, payload, newSecret, "")
		require.ErrorIs(t, err, signature.ErrInvalidSecret)
		require.ErrorIs(t, s.verify(s.signed(t, noon, payload, newSecret), payload, ""), signature.ErrInvalidSecret)
	})
	for _, secret := range []string{"whsec_", "not base64!"} {
		require.ErrorIs(t, standard.verify(nil, payload, secret), signature.ErrInvalidSecret)
	}
}

func TestTimestampedHeaders(t *testing.T) {
	stamp, v1, _ := strings.Cut(timestamped.signed(t, noon, payload, newSecret).Get(headerName), ",")
	for value, want := range map[string]error{
		v1 + ", " + stamp:                  nil,
		stamp + ",v2=later,v1=wrong," + v1: nil,
		"":                                 signature.ErrMissingHeader,
		v1:                                 signature.ErrMalformedHeader,
		stamp:                              signature.ErrMalformedHeader,
		"t=noon," + v1:                     signature.ErrMalformedHeader,
		stamp + ",v0" + v1[2:]:             signature.ErrMalformedHeader,
		stamp + ",v1=":                     signature.ErrMismatch,
		"t=1772366401," + v1:               signature.ErrMismatch,
	} {
		err := timestamped.verify(http.Header{headerName: {value}}, payload, newSecret, signature.WithTime(noon))
		require.ErrorIs(t, err, want, value)
	}
}

func TestStandardHeaders(t *testing.T) {
	const stamp = "1772366400"
	v1 := standard.signed(t, noon, payload, newSecret).Get(signature.HeaderSignature)
	for _, test := range []struct {
		header http.Header
		want   error
	}{
		{standardHeader(eventID, stamp, "v1a,other v1,wrong "+v1), nil},
		{standardHeader("", stamp, v1), signature.ErrMissingHeader},
		{standardHeader(eventID, "", v1), signature.ErrMissingHeader},
		{standardHeader(eventID, stamp, ""), signature.ErrMissingHeader},
		{standardHeader(eventID, "noon", v1), signature.ErrMalformedHeader},
		{standardHeader(eventID, stamp, "v2"+v1[2:]), signature.ErrMalformedHeader},
		{standardHeader("another-id", stamp, v1), signature.ErrMismatch},
		{standardHeader(eventID, "1772366401", v1), signature.ErrMismatch},
	} {
		require.ErrorIs(t, standard.verify(test.header, payload, newSecret, signature.WithTime(noon)), test.want, test.header)
	}
}

func TestOnlyTheSignedBodyAndSecretsVerify(t *testing.T) {
	anySecret := rapid.Map(rapid.SliceOfN(rapid.Byte(), 24, 24), func(key []byte) string {
		return "whsec_" + base64.StdEncoding.EncodeToString(key)
	})
	forEachScheme(t, func(t *testing.T, s scheme) {
		rapid.Check(t, func(t *rapid.T) {
			body := rapid.SliceOfN(rapid.Byte(), 1, -1).Draw(t, "body")
			secrets := rapid.SliceOfNDistinct(anySecret, 2, 4, rapid.ID).Draw(t, "secrets")
			at := time.Unix(rapid.Int64Range(0, 1<<33).Draw(t, "at"), 0)
			header := s.signed(t, at, body, secrets[1:]...)

			require.ErrorIs(t, s.verify(header, body, secrets[0], signature.WithTime(at)), signature.ErrMismatch)
			for _, secret := range secrets[1:] {
				require.NoError(t, s.verify(header, body, secret, signature.WithTime(at)))
			}
			body[rapid.IntRange(0, len(body)-1).Draw(t, "changed")]++
			require.ErrorIs(t, s.verify(header, body, secrets[1], signature.WithTime(at)), signature.ErrMismatch)
		})
	})
}

// No header may panic a receiver, or pass without holding the true signature.
func FuzzVerify(f *testing.F) {
	signedTimestamped := timestamped.signed(f, noon, payload, newSecret).Get(headerName)
	signedStandard := standard.signed(f, noon, payload, newSecret).Get(signature.HeaderSignature)
	_, trueHex, _ := strings.Cut(signedTimestamped, "v1=")
	f.Add("1772366400", signedTimestamped)
	f.Add("1772366400", signedStandard)
	f.Add("-9223372036854775808", "t=,=,v1 v1,")

	f.Fuzz(func(t *testing.T, timestamp, value string) {
		if timestamped.verify(http.Header{headerName: {value}}, payload, newSecret, signature.WithTime(noon)) == nil {
			require.Contains(t, value, trueHex)
		}
		if standard.verify(standardHeader(eventID, timestamp, value), payload, newSecret, signature.WithTime(noon)) == nil {
			require.Contains(t, value, signedStandard)
			require.Equal(t, "1772366400", timestamp)
		}
	})
}
