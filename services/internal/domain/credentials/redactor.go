package credentials

import (
	"cmp"
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const (
	// minCredentialBytes keeps values such as "1" and "true" from masking ordinary text.
	minCredentialBytes = 8
	// minPartialBytes is the shortest start of a credential that is worth hiding.
	minPartialBytes = 4
)

// Redactor masks an endpoint's credentials in text from a receiver, since debug pages and error messages often quote the
// request. It is sorted longest first, because one credential may contain another.
type Redactor []secretText

// secretText is one spelling of a credential.
type secretText struct {
	text string
	// isPath is set for a URL's path, which is masked at any length, but only where it stands whole.
	isPath bool
}

// NewRedactor returns a redactor for all of c, and for others.
func NewRedactor(c Credentials, others ...string) Redactor {
	var r Redactor
	for _, credential := range append(c.SensitiveTexts(), others...) {
		r = appendCredential(r, credential, minCredentialBytes)
	}
	for _, path := range pathSpellings(c.URL) {
		r = appendEncodings(r, path, true)
	}
	if c.OAuth2 != nil {
		return r.With(c.OAuth2.ClientSecret)
	}
	return r.sorted()
}

// With returns a redactor that masks secrets too, even short ones.
func (r Redactor) With(secrets ...string) Redactor {
	r = slices.Clone(r)
	for _, secret := range secrets {
		r = appendCredential(r, secret, minPartialBytes)
	}
	return r.sorted()
}

func (r Redactor) sorted() Redactor {
	slices.SortStableFunc(r, func(a, b secretText) int { return cmp.Or(len(b.text)-len(a.text), strings.Compare(a.text, b.text)) })
	// Most spellings are the same, and a sender keeps a redactor for each endpoint, so the spare room is given back.
	return slices.Clone(slices.Compact(r))
}

func appendCredential(r Redactor, credential string, minBytes int) Redactor {
	if len(credential) >= minBytes {
		r = appendEncodings(r, credential, false)
	}
	// Encoders differ in the punctuation that they escape, but all leave what is between it alone.
	for _, word := range unreserved.FindAllString(credential, -1) {
		if len(word) >= minCredentialBytes && looksLikeToken(word) {
			r = append(r, secretText{text: word})
		}
	}
	return r
}

// appendEncodings adds a text as it is, and as it would be quoted in a URL, in HTML, or in JSON. Some encoders of the last two
// escape the slash.
func appendEncodings(r Redactor, text string, isPath bool) Redactor {
	quoted, _ := json.Marshal(text) // A string always encodes.
	for _, encoded := range []string{
		text, url.QueryEscape(text), html.EscapeString(text), string(quoted[1 : len(quoted)-1]),
		strings.ReplaceAll(text, "/", `\/`), strings.ReplaceAll(text, "/", "&#47;"), strings.ReplaceAll(text, "/", "&#x2F;"),
	} {
		r = append(r, secretText{encoded, isPath})
	}
	return r
}

// Redact returns text with the credentials masked.
func (r Redactor) Redact(text string) string {
	for _, e := range r {
		if e.isPath {
			text = maskPath(text, e.text)
		} else {
			text = strings.ReplaceAll(text, e.text, Mask)
		}
	}
	return text
}

var (
	restOfWord = regexp.MustCompile(`^[[:alnum:]]`)
	queryText  = regexp.MustCompile(`^(\?[^\s"'<>]*[^\s"'<>\\.,;)])?`)
)

// maskPath masks a path together with any query that follows it.
func maskPath(text, path string) string {
	var masked strings.Builder
	for {
		before, after, found := strings.Cut(text, path)
		switch {
		case !found && masked.Len() == 0:
			return text
		case !found:
			return masked.String() + text
		case isSomethingElse(before, after):
			masked.WriteString(before + path)
		default:
			masked.WriteString(before + "/" + Mask)
			after = after[len(queryText.FindString(after)):]
		}
		text = after
	}
}

// isSomethingElse tells the path "/in" from "/invoices", "</in>" and "https://in.example", by the text around it.
func isSomethingElse(before, after string) bool {
	return restOfWord.MatchString(after) || strings.HasSuffix(before, "<") && strings.HasPrefix(after, ">") || strings.HasSuffix(before, ":/")
}

// longWord is where a path may have a token.
var longWord = regexp.MustCompile(`[\w-]{12,}`)

// RedactLocation masks a URL that a receiver points to. That may be the endpoint's next URL, so anything in it that
// looks like a token is masked too.
func (r Redactor) RedactLocation(location string) string {
	scheme, authority, rest := splitURL(MaskURL(r.Redact(location)))
	return scheme + authority + longWord.ReplaceAllStringFunc(rest, func(word string) string {
		if looksLikeToken(word) {
			return Mask
		}
		return word
	})
}

func looksLikeToken(word string) bool {
	return strings.ContainsAny(word, "0123456789") || word != strings.ToLower(word)
}

// TrimPartial drops the start of a credential from the end of text that was cut off.
func (r Redactor) TrimPartial(text string) string {
	longest := 0
	for _, e := range r {
		for size := len(e.text) - 1; size >= minPartialBytes && size > longest; size-- {
			if strings.HasSuffix(text, e.text[:size]) {
				longest = size
			}
		}
	}
	return text[:len(text)-longest]
}
