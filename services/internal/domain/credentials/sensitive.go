package credentials

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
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

// usualSegments are in many webhook URLs and in many responses, and are nobody's token.
var usualSegments = []string{
	"callback", "callbacks", "endpoint", "endpoints", "incoming", "integration", "integrations", "internal",
	"notification", "notifications", "receiver", "services", "webhooks",
}

// unreserved matches the characters that no encoding changes.
var unreserved = regexp.MustCompile(`[[:alnum:]_-]+`)

// pathSpellings lists a URL's path, with and without its query, as it is written, sent and decoded. A lone "/" is left out.
func pathSpellings(raw string) []string {
	raw, _, _ = strings.Cut(raw, "#")
	_, _, written := splitURL(raw)
	targets := []string{written}
	if u, err := ParseURL(raw); err == nil {
		targets = append(targets, u.RequestURI())
	}
	var spellings []string
	for _, target := range targets {
		path, _, _ := strings.Cut(target, "?")
		decoded, _ := url.PathUnescape(path)
		// Some servers redirect to the path in lower case, or without its last slash.
		spellings = append(spellings, target, path, decoded, strings.ToLower(path), strings.TrimSuffix(path, "/"))
	}
	slices.Sort(spellings)
	return slices.DeleteFunc(slices.Compact(spellings), func(s string) bool { return strings.Trim(s, "/?") == "" })
}

// pathCredentials lists the parts of a URL's path, any of which may be a token that a receiver quotes by itself.
func pathCredentials(raw string) (parts []string) {
	for _, spelling := range pathSpellings(raw) {
		path, _, _ := strings.Cut(spelling, "?")
		parts = slices.Concat(parts, strings.Split(path, "/"), unreserved.FindAllString(path, -1))
	}
	return slices.DeleteFunc(parts, func(part string) bool { return slices.Contains(usualSegments, strings.ToLower(part)) })
}
