package credentials

import (
	"bytes"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// CheckMasks returns an error if a URL that is to replace the stored one still has a mask after RestoreURL.
func (c Credentials) CheckMasks(restored string) error {
	switch {
	case restored == c.URL:
		return nil
	case !hasMaskedPassword(restored):
		return CheckNoMaskInURL(restored)
	case findLogin(c.URL).password == "":
		return errors.New("has the mask in place of a password, and none is stored")
	}
	return errors.New("the stored password is not sent to another scheme, host or port: give it again in place of " + Mask)
}

// CheckHeadersMove returns an error if a new URL would take a stored header value to another origin, where whoever
// made the edit could read it. patched is nil if the edit leaves the headers as they are.
func (c Credentials) CheckHeadersMove(patchedURL string, patched *map[string]string) error {
	keepsAny := patched == nil || slices.Contains(slices.Collect(maps.Values(*patched)), Mask)
	if keepsAny && len(c.Headers) > 0 && c.LeavesOrigin(patchedURL) {
		return errors.New("the stored values are not sent to another scheme, host or port: " +
			"give each value again with the new URL, or remove the headers")
	}
	return nil
}

// LeavesOrigin reports whether a valid URL leads to another server than the stored one. Going from HTTP to HTTPS does not.
func (c Credentials) LeavesOrigin(patched string) bool {
	from, fromErr := ParseURL(c.URL)
	to, toErr := ParseURL(TrimURL(patched))
	if toErr != nil || fromErr != nil {
		return toErr == nil
	}
	return !strings.EqualFold(from.Hostname(), to.Hostname()) || ownPort(from) != ownPort(to) || from.Scheme == "https" && to.Scheme == "http"
}

// TrustsNewAuthority reports whether ca has a key that the stored CA lacks. A certificate that was renewed for the same key brings none.
func (c Credentials) TrustsNewAuthority(ca string) bool {
	var stored pemText
	if c.TLS != nil {
		stored, _ = parsePEM(c.TLS.CA) // Clean has checked it.
	}
	given, err := parsePEM(ca)
	return err != nil || slices.ContainsFunc(given.certificates, func(authority *x509.Certificate) bool {
		return !slices.ContainsFunc(stored.certificates, func(known *x509.Certificate) bool {
			return bytes.Equal(known.RawSubjectPublicKeyInfo, authority.RawSubjectPublicKeyInfo)
		})
	})
}

// ownPort is empty for the scheme's default.
func ownPort(u *url.URL) string {
	if u.Scheme == "http" && u.Port() == "80" || u.Scheme == "https" && u.Port() == "443" {
		return ""
	}
	return u.Port()
}

// CheckMasksInHeaders refuses a value in which the mask was edited. Only the whole mask stands for the stored value, so
// the stars would be sent.
func CheckMasksInHeaders(headers map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if value := headers[name]; value != Mask && isEditedMask(value) {
			return fmt.Errorf("header %.64q has stars that would be sent as they are: write its whole value, or only %s to keep the saved one", name, Mask)
		}
	}
	return nil
}

// CheckNoMaskInURL refuses a URL that still has a mask after RestoreURL.
func CheckNoMaskInURL(restored string) error {
	decoded := strings.NewReplacer("%2A", "*", "%2a", "*").Replace(restored)
	if strings.Contains(decoded, Mask) || isEditedMask(findLogin(decoded).password) {
		return errors.New("the URL has stars that would be sent as they are: write the real value in their place")
	}
	return nil
}

// isEditedMask reports whether text has the mask in it, or is at least half of it.
func isEditedMask(text string) bool {
	return strings.Contains(text, Mask) || len(text) >= len(Mask)/2 && strings.Contains(Mask, text)
}
