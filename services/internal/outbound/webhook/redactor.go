package webhook

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

const (
	// minCredentialBytes keeps values such as "1" and "true" from masking ordinary text.
	minCredentialBytes = 8
	// minPartialBytes is the shortest start of a credential that is worth hiding.
	minPartialBytes = 4
)

// redactor masks an endpoint's credentials in text from a receiver, since debug pages and error messages often quote the
// request. It is sorted longest first, because one credential may contain another.
type redactor []string

func newRedactor(credentials []string) redactor {
	var r redactor
	for _, credential := range credentials {
		if len(credential) >= minCredentialBytes {
			r = append(r, encodings(credential)...)
		}
	}
	slices.SortFunc(r, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(r)
}

// encodings returns a credential as it is, and as it would be quoted in a URL or in JSON, where some encoders escape the
// slash.
func encodings(credential string) []string {
	quoted, _ := json.Marshal(credential) // A string always encodes.
	return []string{
		credential,
		url.QueryEscape(credential),
		string(quoted[1 : len(quoted)-1]),
		strings.ReplaceAll(credential, "/", `\/`),
	}
}

func (r redactor) redact(text string) string {
	for _, credential := range r {
		text = strings.ReplaceAll(text, credential, credentials.Mask)
	}
	return text
}

// trimPartial drops the start of a credential from the end of text that was cut off.
func (r redactor) trimPartial(text string) string {
	longest := 0
	for _, credential := range r {
		for size := len(credential) - 1; size >= minPartialBytes && size > longest; size-- {
			if strings.HasSuffix(text, credential[:size]) {
				longest = size
			}
		}
	}
	return text[:len(text)-longest]
}
