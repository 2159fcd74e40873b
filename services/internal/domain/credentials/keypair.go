package credentials

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"strings"

	"github.com/hookferry/hookferry/pkg/signature"
)

const (
	privateKeyPrefix = "whsk_"
	publicKeyPrefix  = "whpk_"
)

// PrivateKey returns the Ed25519 key for a secret. If the secret is not such a key,
// one is derived from it, so that an endpoint can move to that scheme and
// keep its shared secret for a custom signature.
func PrivateKey(secret string) string {
	if strings.HasPrefix(secret, privateKeyPrefix) && checkPrivateKey(secret) == nil {
		return secret
	}
	// The secret is the HMAC's message and not its key, so that no signature made with it can equal the seed.
	seed := hmac.New(sha256.New, []byte("hookferry ed25519 v1"))
	seed.Write([]byte(secret))
	return privateKeyPrefix + base64.StdEncoding.EncodeToString(seed.Sum(nil))
}

// PublicKey returns the public half of PrivateKey(secret).
func PublicKey(secret string) string {
	key, _ := signature.PublicKey(PrivateKey(secret)) // PrivateKey returns only valid keys.
	return key
}

// checkPrivateKey rejects a public key or a malformed private key. It accepts any secret without a key's prefix.
func checkPrivateKey(secret string) (err error) {
	switch {
	case strings.HasPrefix(secret, publicKeyPrefix):
		err = errors.New("this is a public key; give the private one, which starts with " + privateKeyPrefix)
	case strings.HasPrefix(secret, privateKeyPrefix):
		_, err = signature.PublicKey(secret)
	}
	return err
}
