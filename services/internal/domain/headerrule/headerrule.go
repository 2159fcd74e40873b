// Package headerrule says which request headers an endpoint or a profile may add.
package headerrule

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

var (
	// protocolHeaders frame the request or steer its connection.
	protocolHeaders = []string{
		"connection", "content-encoding", "content-length", "content-type", "expect", "host", "http2-settings",
		"keep-alive", "proxy-authenticate", "proxy-authorization", "proxy-connection", "te", "trailer",
		"transfer-encoding", "upgrade",
	}
	standardSignatureHeaders = []string{"webhook-id", "webhook-signature", "webhook-timestamp"}
)

// CheckName rejects an invalid header name, and the headers that control HTTP itself.
func CheckName(name string) error {
	if !httpguts.ValidHeaderFieldName(name) {
		// A whole "Name: value" line is sometimes pasted as the name.
		if before, _, found := strings.Cut(name, ":"); found {
			name = before + ":…"
		}
		return fmt.Errorf("%q is not a header name: use letters, digits and hyphens", name)
	}
	if slices.Contains(protocolHeaders, strings.ToLower(name)) {
		return fmt.Errorf("header %q cannot be set: it controls how the request is sent", name)
	}
	return nil
}

// Reserved reports whether name is for the signature or the ids, under one of the profiles' header prefixes.
func Reserved(name string, prefixes ...string) bool {
	name = strings.ToLower(name)
	for _, prefix := range prefixes {
		rest, ok := strings.CutPrefix(name, strings.ToLower(prefix)+"-")
		if ok && (rest == "signature" || strings.HasPrefix(rest, "event-") || strings.HasPrefix(rest, "delivery-")) {
			return true
		}
	}
	return slices.Contains(standardSignatureHeaders, name)
}
