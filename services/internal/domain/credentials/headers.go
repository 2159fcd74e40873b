package credentials

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookferry/hookferry/services/internal/domain/headerrule"
)

const (
	maxHeaders = 32
	// maxHeaderBytes counts all names and values. Web servers commonly refuse more.
	maxHeaderBytes = 8 << 10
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
	if err := headerrule.CheckName(name); err != nil {
		return err
	}
	switch {
	case headerrule.Reserved(name, reservedPrefixes...):
		return fmt.Errorf("header %q cannot be set: it is reserved for the webhook's signature and ids", name)
	case !isPrintable(value):
		return fmt.Errorf("the value of header %q has a line break, a control character or invalid UTF-8 in it", name)
	}
	return nil
}

// ParseHeaders reads headers as people type them, one on each line.
func ParseHeaders(text string) (map[string]string, error) {
	headers := map[string]string{}
	for i, line := range strings.Split(text, "\n") {
		name, value, hasColon := strings.Cut(line, ":")
		name = strings.TrimSpace(name)
		if _, repeated := headers[name]; repeated || !hasColon && name != "" {
			return nil, fmt.Errorf(`line %d must be like "X-Api-Key: value", with a name of its own`, i+1)
		}
		if hasColon {
			headers[name] = strings.TrimSpace(value)
		}
	}
	return headers, nil
}
