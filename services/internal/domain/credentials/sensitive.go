package credentials

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
)

// SensitiveTexts lists every text in c that the log must not show, both as it is
// written and as a receiver would decode it. Some may be empty or repeated.
func (c Credentials) SensitiveTexts() []string {
	credentials := append(urlCredentials(c.URL), pathCredentials(c.URL)...)
	credentials = append(append(credentials, c.SQS.sensitiveTexts()...), c.Kafka.sensitiveTexts()...)
	// The client key is left out, because no server ever sees it.
	credentials = append(credentials, c.OAuth2.sensitiveTexts()...)
	for _, secret := range c.Secrets() {
		credentials = append(credentials, secret, strings.TrimPrefix(secret, secretPrefix))
	}
	for name, value := range c.Headers {
		credentials = append(credentials, headerCredentials(strings.ToLower(name), value)...)
	}
	return credentials
}

func urlCredentials(raw string) []string {
	raw, _, _ = strings.Cut(raw, "#")
	login := findLogin(raw)
	written := cmp.Or(login.password, login.user)
	decoded, _ := url.PathUnescape(written)
	credentials := []string{written, decoded}

	_, query, _ := strings.Cut(raw, "?")
	for field := range strings.SplitSeq(query, "&") {
		_, written := splitQueryField(field)
		decoded, _ := url.QueryUnescape(written)
		credentials = append(credentials, written, decoded)
	}
	return credentials
}

func headerCredentials(lowerName, value string) []string {
	switch lowerName {
	case "accept":
		// Accept is not a secret, and hiding its value would hide the Content-Type of most responses.
		return nil
	case "cookie":
		credentials := []string{value}
		cookies, _ := http.ParseCookie(value)
		for _, cookie := range cookies {
			credentials = append(credentials, cookie.Value)
		}
		return credentials
	default:
		// A receiver may quote a token without the "Bearer" before it.
		_, token, _ := strings.Cut(value, " ")
		return []string{value, token}
	}
}
