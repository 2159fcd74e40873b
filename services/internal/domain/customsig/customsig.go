// Package customsig signs requests as the sender before Hookferry did, so that
// partners' existing checks go on working.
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

// Scheme is an HMAC signature, and the headers that go with it. It never changes.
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

// Sign passes each header to add. The secrets are those in force, newest first.
func (s *Scheme) Sign(r Request, secrets []string, add func(name, value string)) {
	if s.HasRoomForOne() {
		// The oldest is the one that the receiver is sure to have.
		secrets = secrets[len(secrets)-1:]
	}
	signatures := make([]string, len(secrets))
	for i, secret := range secrets {
		key, err := s.key.decode(secret)
		if err != nil {
			// The profile changed under this secret. Deliveries go on, for our own signature still holds.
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

// HasRoomForOne reports whether the header cannot carry a signature for each secret.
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

// CheckSecret says why secret cannot be the scheme's key.
func (s *Scheme) CheckSecret(secret string) error {
	if _, err := s.key.decode(secret); err != nil {
		return errors.New("the profile's legacy signature needs a secret in " + string(s.key))
	}
	return nil
}

// SecretOf writes random bytes as the scheme reads a secret, or returns false if it takes any text.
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
