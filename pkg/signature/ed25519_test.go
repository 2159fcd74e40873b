package signature_test

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hookferry/hookferry/pkg/signature"
)

func privateKey(key []byte) string { return "whsk_" + base64.StdEncoding.EncodeToString(key) }

func signedAtNoon(signed string) http.Header {
	return http.Header{
		signature.HeaderID: {eventID}, signature.HeaderTimestamp: {strconv.FormatInt(noon.Unix(), 10)}, signature.HeaderSignature: {signed},
	}
}

func TestEd25519SignsWhatTheStandardSays(t *testing.T) {
	// The first key pair of RFC 8032, section 7.1.
	seed, _ := hex.DecodeString("9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60")
	public, _ := hex.DecodeString("d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a")
	want := ed25519.Sign(ed25519.NewKeyFromSeed(seed), append([]byte(eventID+".1772366400."), payload...))
	for _, key := range []string{privateKey(seed), privateKey(append(seed, public...))} {
		publicKey, err := signature.PublicKey(key)
		require.NoError(t, err)
		require.Equal(t, "whpk_"+base64.StdEncoding.EncodeToString(public), publicKey)
		signed, err := signature.SignStandard(eventID, noon, payload, key)
		require.NoError(t, err)
		require.Equal(t, "v1a,"+base64.StdEncoding.EncodeToString(want), signed)
	}
}

func TestEd25519VerifiesOnlyWhatWasSigned(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key := privateKey(rapid.SliceOfN(rapid.Byte(), 32, 32).Draw(t, "seed"))
		body := rapid.SliceOf(rapid.Byte()).Draw(t, "body")
		public, err := signature.PublicKey(key)
		require.NoError(t, err)
		signed, err := signature.SignStandard(eventID, noon, body, oldSecret, key)
		require.NoError(t, err)
		header, then := signedAtNoon(signed), signature.WithTime(noon)

		require.NoError(t, signature.VerifyStandard(header, body, public, then))
		require.NoError(t, signature.VerifyStandard(header, body, oldSecret, then))
		require.ErrorIs(t, signature.VerifyStandard(header, append(body, ' '), public, then), signature.ErrMismatch)
		require.ErrorIs(t, signature.VerifyStandard(header, body, public), signature.ErrOutsideTolerance)
	})
}

func TestAPublicKeyIsNeverTakenForASharedSecret(t *testing.T) {
	key := privateKey(make([]byte, 32))
	public, err := signature.PublicKey(key)
	require.NoError(t, err)
	forged, err := signature.SignStandard(eventID, noon, payload, public[len("whpk_"):])
	require.NoError(t, err)
	require.ErrorContains(t, signature.VerifyStandard(signedAtNoon(forged), payload, public, signature.WithTime(noon)), "no v1a signature")

	for _, bad := range []string{public, "whsk_", "whsk_!", privateKey(make([]byte, 64))} {
		_, err := signature.SignStandard(eventID, noon, payload, bad)
		require.ErrorIs(t, err, signature.ErrInvalidSecret, bad)
	}
	for _, bad := range []string{key, "whpk_", "whpk_c2hvcnQ="} {
		require.ErrorIs(t, signature.VerifyStandard(signedAtNoon(forged), payload, bad), signature.ErrInvalidSecret, bad)
	}
}
