package credentials

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

const maxURLBytes = 4096

var (
	// hostNames allows the underscores and double hyphens that real host names have.
	hostNames = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false), idna.CheckHyphens(false))

	hostName    = regexp.MustCompile(`^([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?$`)
	numericHost = regexp.MustCompile(`(^|\.)([0-9]+|0x[0-9a-f]*)\.?$`)
	nonASCII    = regexp.MustCompile(`[^[:ascii:]]+`)
)

// CleanURL checks a new URL, and returns it as it is to be stored: trimmed, with its scheme in lower case,
// and otherwise as the partner wrote it.
func CleanURL(raw string) (string, error) {
	raw = TrimURL(raw)
	if len(raw) > maxURLBytes {
		return "", fmt.Errorf("the URL has %d bytes, and the limit is %d", len(raw), maxURLBytes)
	}
	if err := checkAsTyped(raw); err != nil {
		return "", err
	}
	u, err := ParseURL(raw)
	if err != nil {
		return "", err
	}
	return u.Scheme + raw[len(u.Scheme):], nil
}

// Host returns the host that a clean URL is dialled at, without port or brackets.
func Host(cleanURL string) string {
	u, err := ParseURL(cleanURL)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

// ParseURL returns a clean URL in the form that is sent: all ASCII, without a fragment.
func ParseURL(cleanURL string) (*url.URL, error) {
	if err := checkCharacters(cleanURL); err != nil {
		return nil, err
	}
	u, err := url.Parse(cleanURL)
	if err != nil {
		// The parser's own error quotes the URL, or takes part of a password for the port.
		return nil, errors.New("the URL is malformed: check its host and port, and percent-encode " +
			"special characters in its user, password and path")
	}
	if u.Host, err = wireHost(u); err != nil {
		return nil, err
	}
	setWirePath(u)
	u.RawQuery = nonASCII.ReplaceAllStringFunc(u.RawQuery, url.QueryEscape)
	u.Fragment, u.RawFragment = "", ""
	return u, nil
}

func checkCharacters(raw string) error {
	switch lower := strings.ToLower(raw); {
	case !strings.HasPrefix(lower, "https://") && !strings.HasPrefix(lower, "http://"):
		return errors.New("the URL must start with https:// or http://")
	case strings.ContainsFunc(raw, unicode.IsSpace):
		return errors.New("the URL has white space in it: write a space as %20")
	case !isPrintable(raw):
		return errors.New("the URL has a control character or invalid UTF-8 in it")
	}
	return nil
}

// wireHost returns u's host and port, with an international name in Punycode.
func wireHost(u *url.URL) (string, error) {
	name, port := u.Hostname(), u.Port()
	if name == "" {
		return "", errors.New("the URL has no host")
	}
	if port != "" {
		if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
			return "", errors.New("the URL's port must be from 1 to 65535")
		}
		port = ":" + port
	}
	if strings.HasPrefix(u.Host, "[") {
		return "[" + name + "]" + port, nil
	}
	name, err := hostNames.ToASCII(name)
	if err != nil || !isNameOrIPv4(name) {
		return "", errors.New("the URL's host must be a domain name, an IPv4 address, or an IPv6 address in brackets")
	}
	return name + port, nil
}

// notInPath matches the characters that a path cannot have unescaped.
var notInPath = regexp.MustCompile(`[^\w.~!$&'()*+,;=:@/%\[\]-]+`)

// setWirePath escapes only the characters that need it. Package url would respell the whole path for one such character, and
// so turn a %2F into a slash. It also resolves the segments . and .., as curl and browsers do.
func setWirePath(u *url.URL) {
	// url.Parse leaves RawPath empty if the default spelling is the typed one.
	u.RawPath = notInPath.ReplaceAllStringFunc(cmp.Or(u.RawPath, u.EscapedPath()), url.QueryEscape)
	resolved := u.ResolveReference(new(url.URL))
	u.Path, u.RawPath = resolved.Path, resolved.RawPath
}

// isNameOrIPv4 refuses spellings such as 127.1, which some programs read as an
// address and others as a name.
func isNameOrIPv4(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.Is4()
	}
	const maxNameBytes = 253
	return len(strings.TrimSuffix(host, ".")) <= maxNameBytes && hostName.MatchString(host) && !numericHost.MatchString(host)
}

func isPrintable(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

// HasLogin reports whether a URL has a user or a password, which are sent as an Authorization header.
func HasLogin(raw string) bool { return findLogin(raw) != login{} }
