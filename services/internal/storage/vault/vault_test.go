package vault_test

import (
	"bytes"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/storage/vault"
)

var shop = credentials.Credentials{URL: "https://shop.test/ü?a=1&b=2", Headers: map[string]string{"X-Key": "token"}, Secret: "whsec_secret"}

func newVault(t *testing.T, letter string) *vault.Vault {
	t.Helper()
	v, err := vault.New(strings.Repeat(letter, 32))
	require.NoError(t, err)
	return v
}

func seal(t *testing.T) credentials.Sealed {
	t.Helper()
	sealed, err := newVault(t, "a").Seal("ep_1", shop)
	require.NoError(t, err)
	return sealed
}

func TestSealAndOpen(t *testing.T) {
	sealed := seal(t)
	require.NotContains(t, string(sealed.Box), "secret")
	require.NotEqual(t, sealed.Box, seal(t).Box, "each box has its own nonce")

	opened, err := newVault(t, "a").Open("ep_1", sealed)
	require.NoError(t, err)
	require.Equal(t, shop, opened)
}

// Databases hold boxes like this one, so the format must never change.
func TestStoredBoxStillOpens(t *testing.T) {
	box, err := base64.StdEncoding.DecodeString("MeHcDNolLA55cI2RU8cU27rO5Yjhoz1rLmYAoYlSYJ2dOPcQTgNCKYunm5QXDNpdyjY5L+jy6SFpuq8sqrE=")
	require.NoError(t, err)
	opened, err := newVault(t, "a").Open("ep_1", credentials.Sealed{KeyID: "1ab73c962ba8", Box: box})
	require.NoError(t, err)
	require.Equal(t, "whsec_secret", opened.Secret)
}

func TestWrongKeyIsNamed(t *testing.T) {
	sealed := seal(t)
	_, err := newVault(t, "b").Open("ep_1", sealed)
	require.ErrorContains(t, err, "wrong encryption key: endpoints are stored under key "+sealed.KeyID)
}

func TestMovedOrDamagedBoxDoesNotOpen(t *testing.T) {
	v, sealed := newVault(t, "a"), seal(t)
	_, err := v.Open("ep_2", sealed)
	require.ErrorContains(t, err, "credentials of ep_2 are damaged")

	for i := range sealed.Box {
		flipped := bytes.Clone(sealed.Box)
		flipped[i] ^= 1
		for _, box := range [][]byte{flipped, sealed.Box[:i]} {
			_, err := v.Open("ep_1", credentials.Sealed{KeyID: sealed.KeyID, Box: box})
			require.ErrorContains(t, err, "are damaged")
		}
	}
}

func TestShortKeyIsRefused(t *testing.T) {
	_, err := vault.New(strings.Repeat("a", 31))
	require.ErrorContains(t, err, "at least 32 characters")
}
