package signature

import (
	"encoding/hex"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// SignTimestamped returns the value of the timestamped scheme's header,
// "t=<unix seconds>,v1=<hex>", with one v1 for each secret. The key is the
// secret's whole text, "whsec_" included.
func SignTimestamped(at time.Time, body []byte, secrets ...string) (string, error) {
	if len(secrets) == 0 || slices.Contains(secrets, "") {
		return "", errNoSecret
	}
	timestamp := strconv.FormatInt(at.Unix(), 10)
	signatures := make([]string, len(secrets))
	for i, secret := range secrets {
		signatures[i] = timestampedSignature(secret, timestamp, body)
	}
	return "t=" + timestamp + ",v1=" + strings.Join(signatures, ",v1="), nil
}

// VerifyTimestamped returns nil if the header called name, such as
// "X-Localoy-Signature", has a recent signature of body made with secret.
func VerifyTimestamped(header http.Header, name string, body []byte, secret string, options ...Option) error {
	if secret == "" {
		return errNoSecret
	}
	value := strings.Join(header.Values(name), ",")
	if value == "" {
		return fmt.Errorf("%w: %s", ErrMissingHeader, name)
	}
	timestamp, offered := parseTimestamped(value)
	return verify(hmacVerifier(timestampedSignature(secret, timestamp, body)), offered, timestamp, options)
}

// parseTimestamped skips fields it does not know, so that later versions can be added.
func parseTimestamped(value string) (timestamp string, signatures []string) {
	for field := range strings.SplitSeq(value, ",") {
		switch key, text, _ := strings.Cut(strings.TrimSpace(field), "="); key {
		case "t":
			timestamp = text
		case "v1":
			signatures = append(signatures, text)
		}
	}
	return timestamp, signatures
}

func timestampedSignature(secret, timestamp string, body []byte) string {
	return hex.EncodeToString(digest([]byte(secret), timestamp+".", body))
}
