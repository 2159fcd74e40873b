package oauth

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// maxTokenBytes is more than web servers commonly take in a header.
const maxTokenBytes = 16 << 10

// responseFields are the parts of a response that we use, from RFC 6749, section 5.
type responseFields struct {
	accessToken, tokenType, expiresIn string
	errorCode, errorDescription       string
}

// parseResponse takes JSON or a form, whatever the Content-Type says. A field that it cannot read is empty.
func parseResponse(body []byte) responseFields {
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF")))
	var get func(name string) string
	if object := map[string]json.RawMessage(nil); json.Unmarshal(body, &object) == nil {
		get = func(name string) string { return textOf(object[name]) }
	} else {
		form, _ := url.ParseQuery(string(body))
		get = form.Get
	}
	return responseFields{
		accessToken: get("access_token"), tokenType: get("token_type"), expiresIn: get("expires_in"),
		errorCode: get("error"), errorDescription: get("error_description"),
	}
}

// textOf returns a string's or a number's text.
func textOf(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	var number json.Number
	_ = json.Unmarshal(value, &number)
	return number.String()
}

// token returns the token, or else what is wrong with a 2xx response that does not say so itself.
func (f responseFields) token(response Response, askedAt time.Time) (token *Token, problem string) {
	value := strings.TrimPrefix(strings.TrimSpace(f.accessToken), "Bearer ")
	switch {
	case response.Status/100 != 2, value == "" && f.errorCode != "":
		return nil, ""
	case len(response.Body) > MaxResponseBytes:
		return nil, fmt.Sprintf("more than %d KiB: check the token URL", MaxResponseBytes>>10)
	case value == "":
		return nil, "no access_token: check the token URL"
	case len(value) > maxTokenBytes:
		return nil, fmt.Sprintf("a token of more than %d KiB", maxTokenBytes>>10)
	case strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' }):
		return nil, "a token that cannot be sent in a header"
	// Servers call a bearer token many things, so only the types that are known to be something else are refused.
	case slices.Contains([]string{"dpop", "mac", "pop"}, strings.ToLower(f.tokenType)):
		return nil, "a token of type " + f.tokenType + ": only bearer tokens can be used"
	}
	return newToken(value, askedAt, cmp.Or(parseSeconds(f.expiresIn, maxLifetime), assumedLifetime)), ""
}

// parseSeconds returns 0 unless text is a positive number.
func parseSeconds(text string, limit time.Duration) time.Duration {
	if seconds, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil && seconds > 0 {
		return time.Duration(min(max(seconds, 1), limit.Seconds()) * float64(time.Second))
	}
	return 0
}

func retryAfter(header http.Header) time.Duration {
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return min(time.Until(date), maxRetryAfter)
	}
	return parseSeconds(header.Get("Retry-After"), maxRetryAfter)
}

// explain quotes only the response's error fields, because the rest may hold tokens.
func (c Client) explain(response Response, f responseFields, problem string) string {
	summary := strings.TrimSpace(fmt.Sprintf("It answered %d %s", response.Status, http.StatusText(response.Status)))
	if problem != "" {
		return summary + ", with " + problem + "."
	}
	if said := strings.Trim(f.errorCode+": "+f.errorDescription, ": "); said != "" {
		if f.accessToken != "" {
			said = strings.ReplaceAll(said, f.accessToken, "")
		}
		summary += " (" + c.Quote(said) + ")"
	}
	switch {
	case response.Status/100 == 3:
		return summary + ". Redirects are not followed: save the new token URL."
	case f.errorCode == "invalid_scope":
		return summary + ": check the scopes."
	case f.errorCode == "invalid_target":
		return summary + ": check the audience."
	case f.errorCode == "unsupported_grant_type", f.errorCode == "unauthorized_client":
		return summary + ": allow this client the client credentials grant."
	case mayWantOtherStyle(response.Status, f.errorCode):
		return summary + ": check the client id and secret, the scopes and the audience."
	case response.Status == http.StatusNotFound, response.Status == http.StatusMethodNotAllowed:
		return summary + ": check the token URL."
	}
	return summary + "."
}
