package signature

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// The headers of the standard scheme, in the form that [http.Header] keeps them.
const (
	HeaderID        = "Webhook-Id"
	HeaderTimestamp = "Webhook-Timestamp"
	HeaderSignature = "Webhook-Signature"
)

// SignStandard returns the value of [HeaderSignature], with one signature for
// each secret. The request must also carry id as [HeaderID], and at, in Unix
// seconds, as [HeaderTimestamp].
//
// A secret is its key in base64. With "whsk_" before it, it is an Ed25519
// private key and gives "v1a,<base64>". With "whsec_" or nothing before it, it
// is shared with the receiver and gives "v1,<base64>".
func SignStandard(id string, at time.Time, body []byte, secrets ...string) (string, error) {
	if len(secrets) == 0 {
		return "", errNoSecret
	}
	preamble := id + "." + strconv.FormatInt(at.Unix(), 10) + "."
	signatures := make([]string, len(secrets))
	for i, secret := range secrets {
		var err error
		if signatures[i], err = signStandard(secret, preamble, body); err != nil {
			return "", err
		}
	}
	return strings.Join(signatures, " "), nil
}

func signStandard(secret, preamble string, body []byte) (string, error) {
	if strings.HasPrefix(secret, privateKeyPrefix) {
		return signEd25519(secret, preamble, body)
	}
	key, err := standardKey(secret)
	if err != nil {
		return "", err
	}
	return "v1," + standardSignature(key, preamble, body), nil
}

// VerifyStandard returns nil if header has a recent Standard Webhooks signature
// of body. The key is the shared secret, or an Ed25519 public key ("whpk_").
func VerifyStandard(header http.Header, body []byte, key string, options ...Option) error {
	timestamp := header.Get(HeaderTimestamp)
	v, err := standardVerifier(key, header.Get(HeaderID)+"."+timestamp+".", body)
	if err != nil {
		return err
	}
	for _, name := range []string{HeaderID, HeaderTimestamp, HeaderSignature} {
		if header.Get(name) == "" {
			return fmt.Errorf("%w: %s", ErrMissingHeader, name)
		}
	}
	return verify(v, parseStandard(header.Values(HeaderSignature), v.version), timestamp, options)
}

func standardVerifier(key, preamble string, body []byte) (verifier, error) {
	switch {
	case strings.HasPrefix(key, publicKeyPrefix):
		return ed25519Verifier(key, preamble, body)
	case strings.HasPrefix(key, privateKeyPrefix):
		return verifier{}, fmt.Errorf("%w: this is the private key; verify with the public one, which starts with whpk_", ErrInvalidSecret)
	}
	shared, err := standardKey(key)
	if err != nil {
		return verifier{}, err
	}
	return hmacVerifier(standardSignature(shared, preamble, body)), nil
}

// parseStandard skips signatures of other versions.
func parseStandard(values []string, version string) (signatures []string) {
	for field := range strings.FieldsSeq(strings.Join(values, " ")) {
		if signature, ok := strings.CutPrefix(field, version+","); ok {
			signatures = append(signatures, signature)
		}
	}
	return signatures
}

func standardKey(secret string) ([]byte, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	if err != nil {
		return nil, fmt.Errorf("%w: the standard scheme needs whsec_ followed by base64", ErrInvalidSecret)
	}
	if len(key) == 0 {
		return nil, errNoSecret
	}
	return key, nil
}

func standardSignature(key []byte, preamble string, body []byte) string {
	return base64.StdEncoding.EncodeToString(digest(key, preamble, body))
}
