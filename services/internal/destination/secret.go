package destination

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/hookferry/hookferry/services/internal/profile"
)

const (
	secretPrefix   = "whsec_"
	issuedKeyBytes = 32

	minSecretBytes, maxSecretBytes = 8, 256
	// The key sizes that Standard Webhooks asks for.
	minStandardKeyBytes, maxStandardKeyBytes = 24, 64
)

// NewSecret returns a random secret that suits both signature schemes.
func NewSecret() string {
	key := make([]byte, issuedKeyBytes)
	_, _ = rand.Read(key) // It cannot fail.
	return secretPrefix + base64.StdEncoding.EncodeToString(key)
}

// CheckSecret says why a secret that a partner brought cannot be used with scheme.
func CheckSecret(secret string, scheme profile.Signature) error {
	if scheme == profile.SignatureStandard {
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
	return nil
}

// StandardSecret returns the secret for the standard scheme. If an operator
// moved a profile to that scheme under a secret that is not base64, its raw
// bytes become the key, so that deliveries go on.
func (d Destination) StandardSecret() string {
	if len(standardKey(d.Secret)) > 0 {
		return d.Secret
	}
	return secretPrefix + base64.StdEncoding.EncodeToString([]byte(d.Secret))
}

// standardKey returns nil if the secret is not base64.
func standardKey(secret string) []byte {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, secretPrefix))
	if err != nil {
		return nil
	}
	return key
}
