package credentials

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/hookferry/hookferry/pkg/signature"
	"github.com/hookferry/hookferry/services/internal/domain/profile"
)

const (
	secretPrefix   = "whsec_"
	issuedKeyBytes = 32

	minSecretBytes, maxSecretBytes = 8, 256
	// The key sizes that Standard Webhooks asks for.
	minStandardKeyBytes, maxStandardKeyBytes = 24, 64
)

// NewSecret returns a random secret that suits the timestamped and the standard scheme.
func NewSecret() string { return secretPrefix + base64.StdEncoding.EncodeToString(randomKey()) }

// NewSecretFor returns a random secret that suits the profile.
func NewSecretFor(p *profile.Profile) string {
	if !p.SharesSecret() {
		return privateKeyPrefix + base64.StdEncoding.EncodeToString(randomKey())
	}
	if p.CustomSignature != nil {
		if secret, special := p.CustomSignature.SecretOf(randomKey()); special {
			return secret
		}
	}
	return NewSecret()
}

// NewPullToken returns a random token for a pull endpoint. It needs no quotes in a shell.
func NewPullToken() string { return "hfpull_" + base64.RawURLEncoding.EncodeToString(randomKey()) }

func randomKey() []byte {
	key := make([]byte, issuedKeyBytes)
	_, _ = rand.Read(key) // It cannot fail.
	return key
}

// CheckSecret returns an error if a secret that a partner supplied cannot be used with the profile.
func CheckSecret(secret string, p *profile.Profile) error {
	if p.Signature == profile.SignatureEd25519 {
		if err := checkPrivateKey(secret); err != nil {
			return err
		}
	}
	if p.Signature == profile.SignatureStandard {
		if size := len(standardKey(secret)); size < minStandardKeyBytes || size > maxStandardKeyBytes {
			return fmt.Errorf("the standard signature needs a secret that is %s followed by the base64 of %d to %d bytes",
				secretPrefix, minStandardKeyBytes, maxStandardKeyBytes)
		}
	}
	if len(secret) < minSecretBytes || len(secret) > maxSecretBytes {
		return fmt.Errorf("the secret has %d bytes, and must have %d to %d", len(secret), minSecretBytes, maxSecretBytes)
	}
	if !utf8.ValidString(secret) {
		return errors.New("the secret is not valid UTF-8")
	}
	if p.CustomSignature != nil {
		return p.CustomSignature.CheckSecret(secret)
	}
	return nil
}

// StandardSecret returns the secret for the standard scheme. If an operator
// moved a profile to that scheme under a secret that is not base64, its raw
// bytes become the key, so that deliveries go on.
func StandardSecret(secret string) string {
	if len(standardKey(secret)) > 0 {
		return secret
	}
	return secretPrefix + base64.StdEncoding.EncodeToString([]byte(secret))
}

// standardKey returns nil if the secret is not base64.
func standardKey(secret string) []byte {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, secretPrefix))
	if err != nil {
		return nil
	}
	return key
}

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
