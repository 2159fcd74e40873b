package endpoint

import (
	"errors"
	"fmt"
	"net/mail"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxExternalID = 256
	// maxEmailBytes is the longest address that SMTP carries.
	maxEmailBytes = 254
)

// CheckExternalID accepts any visible text. An empty id means none.
func CheckExternalID(id string) error {
	switch length := utf8.RuneCountInString(id); {
	case length > maxExternalID:
		return fmt.Errorf("has %d characters; the limit is %d", length, maxExternalID)
	case !utf8.ValidString(id) || strings.ContainsFunc(id, unicode.IsControl):
		return errors.New("must be UTF-8 text without control characters")
	case id != strings.TrimSpace(id):
		return errors.New("must not start or end with a space")
	}
	return nil
}

// CheckContactEmail accepts one address without a display name. An empty address means none.
func CheckContactEmail(address string) error {
	if address == "" {
		return nil
	}
	if len(address) > maxEmailBytes {
		return fmt.Errorf("has %d bytes; the limit is %d", len(address), maxEmailBytes)
	}
	if strings.ContainsFunc(address, func(r rune) bool { return r > unicode.MaxASCII }) {
		return errors.New("must be in ASCII, which every mail server takes; write an international domain in its xn-- form")
	}
	if parsed, err := mail.ParseAddress(address); err != nil || parsed.Address != address || strings.Contains(address, "[") {
		return errors.New("must be one address such as ops@example.com, without a name")
	}
	return nil
}
