// Package customsig implements a profile's legacy_signature: a configurable HMAC signature that imitates
// the operator's previous webhook sender, so that partners' existing verification keeps working.
package customsig

import (
	"crypto/hmac"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"hash"
	"slices"
	"strings"
)

// Scheme is an HMAC signature, and the headers that go with it. It is immutable.
type Scheme struct {
	// Header carries the signature.
	Header string

	signed, format template
	hash           func() hash.Hash
	encode         func([]byte) string
	key            keyForm
	// separator is empty if the header has room for only one signature.
	separator string
	others    []otherHeader
}

type otherHeader struct {
	name  string
	value template
}

// Sign calls add for each header. secrets are the endpoint's active secrets, newest first.
func (s *Scheme) Sign(r Request, secrets []string, add func(name, value string)) {
	if s.HasRoomForOne() {
		// The oldest is the one that the receiver is sure to have.
		secrets = secrets[len(secrets)-1:]
	}
	signatures := make([]string, len(secrets))
	for i, secret := range secrets {
		key, err := s.key.decode(secret)
		if err != nil {
			// The profile's key form changed after this secret was set. Keep delivering, since the main signature is still valid.
			key = []byte(secret)
		}
		mac := hmac.New(s.hash, key)
		s.signed.write(mac, &r)
		signatures[i] = s.encode(mac.Sum(nil))
	}
	r.signature = strings.Join(signatures, s.separator)
	add(s.Header, s.format.text(&r))
	for _, other := range s.others {
		add(other.name, other.value.text(&r))
	}
}

// HasRoomForOne reports whether the header can carry only one signature, even during a secret rotation.
func (s *Scheme) HasRoomForOne() bool { return s.separator == "" }

// Headers lists the names of all headers that Sign adds.
func (s *Scheme) Headers() []string {
	names := []string{s.Header}
	for _, other := range s.others {
		names = append(names, other.name)
	}
	return names
}

// Sets reports whether Sign adds this header.
func (s *Scheme) Sets(header string) bool {
	return slices.ContainsFunc(s.Headers(), func(name string) bool { return strings.EqualFold(name, header) })
}

// CheckSecret returns an error if secret is not in the encoding that the scheme needs.
func (s *Scheme) CheckSecret(secret string) error {
	if _, err := s.key.decode(secret); err != nil {
		return errors.New("the profile's legacy signature needs a secret in " + string(s.key))
	}
	return nil
}

// SecretOf encodes a random key as a secret for this scheme. It returns false if the scheme accepts any text.
func (s *Scheme) SecretOf(key []byte) (string, bool) {
	if s.key == keyHex {
		return hex.EncodeToString(key), true
	}
	return base64.StdEncoding.EncodeToString(key), s.key == keyBase64
}

// keyForm says how a secret becomes the HMAC's key.
type keyForm string

const (
	keyText   keyForm = "text"
	keyHex    keyForm = "hex"
	keyBase64 keyForm = "base64"
)

func (f keyForm) decode(secret string) ([]byte, error) {
	switch f {
	case keyHex:
		return hex.DecodeString(secret)
	case keyBase64:
		return base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.TrimPrefix(secret, "whsec_"), "="))
	default:
		return []byte(secret), nil
	}
}
