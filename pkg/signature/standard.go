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

// SignStandard returns the value of [HeaderSignature], with one "v1,<base64>"
// for each secret. The request must also carry id as [HeaderID], and at, in
// Unix seconds, as [HeaderTimestamp]. A secret is its key in base64, with or
// without "whsec_" before it.
func SignStandard(id string, at time.Time, body []byte, secrets ...string) (string, error) {
	if len(secrets) == 0 {
		return "", errNoSecret
	}
	timestamp := strconv.FormatInt(at.Unix(), 10)
	signatures := make([]string, len(secrets))
	for i, secret := range secrets {
		key, err := standardKey(secret)
		if err != nil {
			return "", err
		}
		signatures[i] = "v1," + standardSignature(key, id, timestamp, body)
	}
	return strings.Join(signatures, " "), nil
}

// VerifyStandard returns nil if header has a recent Standard Webhooks
// signature of body made with secret.
func VerifyStandard(header http.Header, body []byte, secret string, options ...Option) error {
	key, err := standardKey(secret)
	if err != nil {
		return err
	}
	for _, name := range []string{HeaderID, HeaderTimestamp, HeaderSignature} {
		if header.Get(name) == "" {
			return fmt.Errorf("%w: %s", ErrMissingHeader, name)
		}
	}
	timestamp := header.Get(HeaderTimestamp)
	expected := standardSignature(key, header.Get(HeaderID), timestamp, body)
	return verify(expected, parseStandard(header.Values(HeaderSignature)), timestamp, options)
}

// parseStandard skips signatures of other versions.
func parseStandard(values []string) (signatures []string) {
	for field := range strings.FieldsSeq(strings.Join(values, " ")) {
		if signature, ok := strings.CutPrefix(field, "v1,"); ok {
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

func standardSignature(key []byte, id, timestamp string, body []byte) string {
	return base64.StdEncoding.EncodeToString(digest(key, id+"."+timestamp+".", body))
}
