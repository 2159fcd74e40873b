package credentials

import (
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"
)

var (
	// urlParts splits a URL after its scheme as a parser does: into login, host and port, and the rest.
	urlParts    = regexp.MustCompile(`(?s)^[^/]*//(?:([^/?#]*)@)?([^/?#]*)(.*)$`)
	lonePercent = regexp.MustCompile(`%([^[:xdigit:]]|[[:xdigit:]]([^[:xdigit:]]|$)|$)`)
	plainLogin  = regexp.MustCompile(`^[\w.~!$&'()*+,;=:%@-]*$`)
)

// checkAsTyped rejects a URL that would reach another place than it seems to name, or only in part. Stored URLs are not held
// to it.
func checkAsTyped(raw string) error {
	if err := checkCharacters(raw); err != nil {
		return err
	}
	parts := urlParts.FindStringSubmatch(raw)
	login, hostPort, rest := parts[1], parts[2], parts[3]
	path, _, _ := strings.Cut(rest, "?")
	switch invisible := strings.IndexFunc(raw, isInvisible); {
	case invisible >= 0:
		return fmt.Errorf("the URL has the invisible character %U in it: remove it, or percent-encode it", []rune(raw[invisible:])[0])
	case strings.Contains(rest, "@") && mayBeInLogin(hostPort, login != ""):
		return errors.New("the URL's host is unclear, because an @ comes after a /, ? or #: " +
			"in a user or password write those as %2F, %3F and %23, and in a path or query write @ as %40")
	case strings.Contains(rest, "#"):
		return errors.New("the URL has a # in it, and what follows a # is never sent: remove that part, or write # as %23")
	case lonePercent.MatchString(login), lonePercent.MatchString(path):
		return errors.New("the URL has a % that is not followed by two hex digits: write % as %25")
	case !plainLogin.MatchString(login):
		return errors.New("the URL's user or password has a special character in it: percent-encode it, such as ^ as %5E")
	}
	return nil
}

// mayBeInLogin reports whether what a parser takes for the host may be part of a login, such as shop:2024, a token, or what
// follows an @ in a password.
func mayBeInLogin(hostPort string, followsLogin bool) bool {
	host, _, hasPort := strings.Cut(strings.ToLower(hostPort), ":")
	if _, err := netip.ParseAddr(host); err == nil || strings.HasPrefix(host, "[") || host == "localhost" {
		return false
	}
	return !strings.Contains(host, ".") || (hasPort || followsLogin) && !hasKnownSuffix(strings.TrimSuffix(host, "."))
}

// hasKnownSuffix reports whether a name ends as public ones do, or in a domain that is reserved for private use.
func hasKnownSuffix(name string) bool {
	suffix, public := publicsuffix.PublicSuffix(name)
	return public || strings.Contains(suffix, ".") || slices.Contains([]string{"example", "internal", "local", "localhost", "test"}, suffix)
}

// isInvisible matches what comes along unseen when text is copied, such as a zero-width space or a byte order mark.
func isInvisible(r rune) bool { return unicode.Is(unicode.Cf, r) }

// TrimURL removes the white space and the invisible characters around a pasted URL.
func TrimURL(raw string) string {
	return strings.TrimFunc(raw, isBlank)
}
