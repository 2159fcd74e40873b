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

// PrivateKey returns the Ed25519 key that a secret stands for. A secret that is
// no such key is stretched into one, so that an endpoint can move to that
// scheme, and keep a shared secret for a legacy signature.
func PrivateKey(secret string) string {
	if strings.HasPrefix(secret, privateKeyPrefix) && checkPrivateKey(secret) == nil {
		return secret
	}
	// The secret is the message, so that no HMAC that is keyed with it equals the seed.
	seed := hmac.New(sha256.New, []byte("hookferry ed25519 v1"))
	seed.Write([]byte(secret))
	return privateKeyPrefix + base64.StdEncoding.EncodeToString(seed.Sum(nil))
}

// PublicKey verifies what PrivateKey(secret) signs.
func PublicKey(secret string) string {
	key, _ := signature.PublicKey(PrivateKey(secret)) // PrivateKey returns only sound keys.
	return key
}

// checkPrivateKey passes a secret that does not claim to be a key.
func checkPrivateKey(secret string) (err error) {
	switch {
	case strings.HasPrefix(secret, publicKeyPrefix):
		err = errors.New("this is a public key; give the private one, which starts with " + privateKeyPrefix)
	case strings.HasPrefix(secret, privateKeyPrefix):
		_, err = signature.PublicKey(secret)
	}
	return err
}
