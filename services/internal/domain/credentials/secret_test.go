package credentials_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

var (
	timestamped = &profile.Profile{Signature: profile.SignatureTimestamped}
	standard    = &profile.Profile{Signature: profile.SignatureStandard}
	keyPair     = &profile.Profile{Signature: profile.SignatureEd25519}
)

func TestIssuedSecretSuitsBothSchemes(t *testing.T) {
	secret := credentials.NewSecret()
	require.Regexp(t, `^whsec_`, secret)
	require.NotEqual(t, secret, credentials.NewSecret())
	require.NoError(t, credentials.CheckSecret(secret, timestamped))
	require.NoError(t, credentials.CheckSecret(secret, standard))
	require.Equal(t, secret, credentials.StandardSecret(secret))
}

func TestSecretBroughtAlong(t *testing.T) {
	for _, secret := range []string{"8 bytes!", "pässwörter", strings.Repeat("a", 256), "whsec_c2hvcnQ="} {
		require.NoError(t, credentials.CheckSecret(secret, timestamped))
		require.ErrorContains(t, credentials.CheckSecret(secret, standard), "base64 of 24 to 64 bytes")
	}
	for secret, want := range map[string]string{
		"7 bytes":                "has 7 bytes, and must have 8 to 256",
		strings.Repeat("a", 257): "has 257 bytes",
		"not text \xff":          "not valid UTF-8",
	} {
		require.ErrorContains(t, credentials.CheckSecret(secret, timestamped), want)
	}
}

func TestPlainSecretBecomesTheStandardKey(t *testing.T) {
	require.Equal(t, "whsec_OCBieXRlcyE=", credentials.StandardSecret("8 bytes!"))
}

func TestKeyPairs(t *testing.T) {
	issued := credentials.NewSecretFor(keyPair)
	require.NoError(t, credentials.CheckSecret(issued, keyPair))
	require.Equal(t, issued, credentials.PrivateKey(issued))
	require.ErrorContains(t, credentials.CheckSecret(credentials.PublicKey(issued), keyPair), "this is a public key")
	require.ErrorContains(t, credentials.CheckSecret("whsk_c2hvcnQ=", keyPair), "32 or 64 bytes")
	require.NoError(t, credentials.CheckSecret("a shared secret", keyPair))
	// Partners have the public key, so the derivation must never change.
	require.Equal(t, "whsk_MDRJ1ecRk+/I1VH+49rjB67fGplZo7X3T8veWSrmYo0=", credentials.PrivateKey("a shared secret"))
}
