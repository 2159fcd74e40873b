package signature

import (
	"bytes"
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"strings"
)

const (
	privateKeyPrefix = "whsk_"
	publicKeyPrefix  = "whpk_"
)

// PublicKey returns the "whpk_" key that verifies what a "whsk_" key signs.
func PublicKey(privateKey string) (string, error) {
	key, err := parsePrivateKey(privateKey)
	if err != nil {
		return "", err
	}
	return publicKeyPrefix + base64.StdEncoding.EncodeToString(key[ed25519.SeedSize:]), nil
}

// parsePrivateKey accepts both forms that are in use: the seed, or the seed and the public key.
func parsePrivateKey(text string) (ed25519.PrivateKey, error) {
	encoded, hasPrefix := strings.CutPrefix(text, privateKeyPrefix)
	given, err := base64.StdEncoding.DecodeString(encoded)
	if !hasPrefix || err != nil || len(given) != ed25519.SeedSize && len(given) != ed25519.PrivateKeySize {
		return nil, fmt.Errorf("%w: a private key is whsk_ followed by the base64 of 32 or 64 bytes", ErrInvalidSecret)
	}
	key := ed25519.NewKeyFromSeed(given[:ed25519.SeedSize])
	if !bytes.HasPrefix(key, given) {
		return nil, fmt.Errorf("%w: the second half of the private key is not its public key", ErrInvalidSecret)
	}
	return key, nil
}

func signEd25519(privateKey, preamble string, body []byte) (string, error) {
	key, err := parsePrivateKey(privateKey)
	if err != nil {
		return "", err
	}
	return "v1a," + base64.StdEncoding.EncodeToString(ed25519.Sign(key, append([]byte(preamble), body...))), nil
}

func ed25519Verifier(publicKey, preamble string, body []byte) (verifier, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(publicKey, publicKeyPrefix))
	if err != nil || len(key) != ed25519.PublicKeySize {
		return verifier{}, fmt.Errorf("%w: a public key is whpk_ followed by the base64 of 32 bytes", ErrInvalidSecret)
	}
	signed := append([]byte(preamble), body...)
	return verifier{version: "v1a", accepts: func(offered string) bool {
		signature, err := base64.StdEncoding.DecodeString(offered)
		return err == nil && ed25519.Verify(key, signed, signature)
	}}, nil
}
