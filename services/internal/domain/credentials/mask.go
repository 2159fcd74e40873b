package credentials

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Mask is shown in place of a credential.
const Mask = "********"

// Masked returns c as the API shows it: without secrets, and with the password and header values masked.
func (c Credentials) Masked() Credentials {
	masked := Credentials{URL: c.URL, Headers: maps.Clone(c.Headers)}
	masked.OAuth2, masked.TLS = c.OAuth2.masked(), c.TLS.masked()
	if login := findLogin(c.URL); login.password != "" {
		masked.URL = login.withPassword(Mask)
	}
	for name := range masked.Headers {
		masked.Headers[name] = Mask
	}
	masked.SQS, masked.Kafka = c.SQS.masked(), c.Kafka.masked()
	return masked
}

// RestoreURL returns the stored URL if patched is one of its masked forms. Otherwise it puts the stored password into
// a URL that has the mask in its place, unless that URL leads to another server.
func (c Credentials) RestoreURL(patched string) string {
	patched = TrimURL(patched)
	if strings.Contains(patched, Mask) && slices.Contains([]string{ShortenURL(c.URL), attemptURL(c.URL), MaskURL(c.URL)}, patched) {
		return c.URL
	}
	if stored := findLogin(c.URL); stored.password != "" && hasMaskedPassword(patched) && !c.LeavesOrigin(patched) {
		return findLogin(patched).withPassword(stored.password)
	}
	return patched
}

// hasMaskedPassword reports whether a URL's password is the mask, even if a client has percent-encoded it.
func hasMaskedPassword(raw string) bool {
	password, _ := url.PathUnescape(findLogin(raw).password)
	return password == Mask
}

// RestoreHeaders puts the stored values into the headers that have the mask in their place.
func (c Credentials) RestoreHeaders(patched map[string]string) (map[string]string, error) {
	stored := make(map[string]string, len(c.Headers))
	for name, value := range c.Headers {
		stored[strings.ToLower(name)] = value
	}
	restored := maps.Clone(patched)
	for _, name := range slices.Sorted(maps.Keys(patched)) {
		if patched[name] != Mask {
			continue
		}
		value, ok := stored[strings.ToLower(name)]
		if !ok {
			return nil, fmt.Errorf("header %q has no stored value for %s to stand for: send its real value", name, Mask)
		}
		restored[name] = value
	}
	return restored, nil
}

// MaskURL returns a URL without its fragment, and with its password and query values masked. A user name or a query
// field that stands alone is taken for a token. The URL may be relative or malformed.
func MaskURL(raw string) string {
	raw = attemptURL(raw)
	base, query, found := strings.Cut(raw, "?")
	if !found {
		return raw
	}
	fields := strings.Split(query, "&")
	for i, field := range fields {
		if name, value := splitQueryField(field); value != "" {
			fields[i] = name + Mask
		}
	}
	return base + "?" + strings.Join(fields, "&")
}

// splitQueryField returns the name with its "=", and the value. A field with
// nothing after its "=" signs is all value, for they may be base64 padding.
func splitQueryField(field string) (name, value string) {
	equals := strings.Index(strings.TrimRight(field, "="), "=")
	return field[:equals+1], field[equals+1:]
}

// login is the text of a URL, split around its user and password. Package url
// would respell the rest of the URL, and percent-encode the mask.
type login struct {
	before, user, password, after string
}

var loginPattern = regexp.MustCompile(`(?s)^([^/?#]*//)([^/?#]*)@(.*)$`)

// findLogin returns the zero login for a URL that has none.
func findLogin(raw string) login {
	parts := loginPattern.FindStringSubmatch(raw)
	if parts == nil {
		return login{}
	}
	user, password, _ := strings.Cut(parts[2], ":")
	return login{before: parts[1], user: user, password: password, after: parts[3]}
}

func (l login) withPassword(password string) string {
	return l.before + l.user + ":" + password + "@" + l.after
}
