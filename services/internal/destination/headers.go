package destination

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

const (
	maxHeaders = 32
	// maxHeaderBytes counts all names and values. Web servers commonly refuse more.
	maxHeaderBytes = 8 << 10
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

// CleanHeaders checks an endpoint's custom headers, and returns them with the
// spaces around values trimmed. reservedPrefixes are the profiles' header prefixes.
func CleanHeaders(headers map[string]string, reservedPrefixes []string) (map[string]string, error) {
	if err := checkHeaderLimits(headers); err != nil {
		return nil, err
	}
	clean := maps.Clone(headers)
	spellings := make(map[string]string, len(headers))
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if err := checkHeader(name, headers[name], reservedPrefixes); err != nil {
			return nil, err
		}
		if other, ok := spellings[strings.ToLower(name)]; ok {
			return nil, fmt.Errorf("%q and %q are the same header: keep one", other, name)
		}
		spellings[strings.ToLower(name)] = name
		clean[name] = strings.Trim(headers[name], " ")
	}
	return clean, nil
}

func checkHeaderLimits(headers map[string]string) error {
	if len(headers) > maxHeaders {
		return fmt.Errorf("there are %d headers, and the limit is %d", len(headers), maxHeaders)
	}
	size := 0
	for name, value := range headers {
		size += len(name) + len(value)
	}
	if size > maxHeaderBytes {
		return fmt.Errorf("the headers have %d bytes, and the limit is %d", size, maxHeaderBytes)
	}
	return nil
}

func checkHeader(name, value string, reservedPrefixes []string) error {
	switch lower := strings.ToLower(name); {
	case !httpguts.ValidHeaderFieldName(name):
		// A whole "Name: value" line is sometimes pasted as the name.
		if before, _, found := strings.Cut(name, ":"); found {
			name = before + ":…"
		}
		return fmt.Errorf("%q is not a header name: use letters, digits and hyphens", name)
	case slices.Contains(protocolHeaders, lower):
		return fmt.Errorf("header %q cannot be set: it controls how the request is sent", name)
	case isReserved(lower, reservedPrefixes):
		return fmt.Errorf("header %q cannot be set: it is reserved for the webhook's signature and ids", name)
	case !isPrintable(value):
		return fmt.Errorf("the value of header %q has a line break, a control character or invalid UTF-8 in it", name)
	}
	return nil
}

func isReserved(lowerName string, prefixes []string) bool {
	for _, prefix := range prefixes {
		rest, ok := strings.CutPrefix(lowerName, strings.ToLower(prefix)+"-")
		if ok && (rest == "signature" || strings.HasPrefix(rest, "event-") || strings.HasPrefix(rest, "delivery-")) {
			return true
		}
	}
	return slices.Contains(standardSignatureHeaders, lowerName)
}
