package webhook

import (
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
	"github.com/hookferry/hookferry/services/internal/outbound/message"
)

// maxDrainBytes is how much more of a body is read and discarded. A connection can be reused only if the body was read to
// its end.
const maxDrainBytes = 64 << 10

// recordResponse reads the start of a response, and returns it as the log keeps it.
func (s *server) recordResponse(response *http.Response) *hookferryv1.AttemptResponse {
	headers, headersCut := s.keepHeaders(response.Header, s.client.config.MaxHeaderBytes)
	body, bodyCut := s.keepBody(response, s.client.config.MaxBodyBytes)
	return &hookferryv1.AttemptResponse{
		Status:    int32(response.StatusCode), //nolint:gosec // A status has three digits.
		Headers:   headers.Record(),
		Body:      body,
		Truncated: headersCut || bodyCut,
	}
}

// keepHeaders leaves out each header that does not fit, so that a huge one
// does not hide those after it.
func (s *server) keepHeaders(fields http.Header, budget int) (kept message.Headers, cut bool) {
	all := make(message.Headers, 0, len(fields))
	for name, values := range fields {
		all = append(all, message.Header{Name: sanitize(name), Value: s.maskHeader(name, values)})
	}
	slices.SortFunc(all, func(a, b message.Header) int { return strings.Compare(a.Name, b.Name) })
	kept = all[:0]
	for _, h := range all {
		if size := len(h.Name) + len(h.Value); size <= budget {
			kept = append(kept, h)
			budget -= size
		}
	}
	return kept, len(kept) < len(fields)
}

func (s *server) maskHeader(name string, values []string) string {
	switch name {
	case "Set-Cookie", "Set-Cookie2", "Cookie", "Authorization", "Proxy-Authorization":
		return credentials.Mask
	case "Location", "Content-Location":
		values = slices.Clone(values)
		for i, location := range values {
			values[i] = s.redactor.RedactLocation(location)
		}
	}
	if s.headers.Has(name) {
		return credentials.Mask
	}
	return sanitize(s.redactor.Redact(strings.Join(values, ", ")))
}

func (s *server) keepBody(response *http.Response, limit int) (text string, cut bool) {
	// After a 101 the body is the bare connection, which no timeout would interrupt.
	if response.Body == http.NoBody || response.StatusCode == http.StatusSwitchingProtocols {
		return "", false
	}
	// One extra character shows whether the body is longer than limit, and avoids splitting the last one.
	start, err := readStart(response, limit+utf8.UTFMax)
	partial := err != nil || len(start) == limit+utf8.UTFMax
	text = s.redactor.Redact(decodeText(start, response.Header.Get("Content-Type")))
	if partial {
		text = s.redactor.TrimPartial(text)
	}
	text = sanitize(text)
	return truncate(text, limit), partial || len(text) > limit
}

// sanitize replaces invalid UTF-8 and NUL, which protobuf and PostgreSQL reject.
func sanitize(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// truncate shortens valid UTF-8 to at most limit bytes, without splitting a character.
func truncate(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "")
}
