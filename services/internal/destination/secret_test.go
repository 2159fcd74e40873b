package destination_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/destination"
	"github.com/hookferry/hookferry/services/internal/profile"
)

func TestIssuedSecretSuitsBothSchemes(t *testing.T) {
	secret := destination.NewSecret()
	require.Regexp(t, `^whsec_`, secret)
	require.NotEqual(t, secret, destination.NewSecret())
	require.NoError(t, destination.CheckSecret(secret, profile.SignatureTimestamped))
	require.NoError(t, destination.CheckSecret(secret, profile.SignatureStandard))
	require.Equal(t, secret, destination.Destination{Secret: secret}.StandardSecret())
}

func TestSecretBroughtAlong(t *testing.T) {
	for _, secret := range []string{"8 bytes!", "pässwörter", strings.Repeat("a", 256), "whsec_c2hvcnQ="} {
		require.NoError(t, destination.CheckSecret(secret, profile.SignatureTimestamped))
		require.ErrorContains(t, destination.CheckSecret(secret, profile.SignatureStandard), "base64 of 24 to 64 bytes")
	}
	for secret, want := range map[string]string{
		"7 bytes":                "has 7 bytes, and must have 8 to 256",
		strings.Repeat("a", 257): "has 257 bytes",
		"not text \xff":          "not valid UTF-8",
	} {
		require.ErrorContains(t, destination.CheckSecret(secret, profile.SignatureTimestamped), want)
	}
}

func TestPlainSecretBecomesTheStandardKey(t *testing.T) {
	require.Equal(t, "whsec_OCBieXRlcyE=", destination.Destination{Secret: "8 bytes!"}.StandardSecret())
}
