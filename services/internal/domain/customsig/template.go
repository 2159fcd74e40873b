package customsig

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

// Request holds the values of a template's placeholders.
type Request struct {
	Delivery *hookferryv1.Delivery
	// URL has no user or password. It is nil for an endpoint that has none.
	URL  *url.URL
	At   time.Time
	Body []byte

	signature string
}

// The placeholders that only some templates may have. The URL may hold a token, and headers are logged.
const (
	bodyField      = "body"
	urlField       = "url"
	pathField      = "path"
	signatureField = "signature"
)

var (
	restricted = []string{bodyField, urlField, pathField, signatureField}
	timeFields = []string{"timestamp", "timestamp_ms", "timestamp_iso"}
)

var fields = map[string]func(*Request) string{
	"timestamp":     func(r *Request) string { return strconv.FormatInt(r.At.Unix(), 10) },
	"timestamp_ms":  func(r *Request) string { return strconv.FormatInt(r.At.UnixMilli(), 10) },
	"timestamp_iso": func(r *Request) string { return r.At.UTC().Format(time.RFC3339) },
	"event_id":      func(r *Request) string { return r.Delivery.GetEvent().GetId() },
	"event_type":    func(r *Request) string { return r.Delivery.GetEvent().GetType() },
	"tenant":        func(r *Request) string { return r.Delivery.GetEvent().GetTenant() },
	"delivery_id":   func(r *Request) string { return r.Delivery.GetId() },
	"endpoint_id":   func(r *Request) string { return r.Delivery.GetEndpointId() },
	"attempt":       func(r *Request) string { return strconv.Itoa(int(r.Delivery.GetAttempt())) },
	urlField:        (*Request).wholeURL,
	pathField:       (*Request).path,
	signatureField:  func(r *Request) string { return r.signature },
	bodyField:       nil, // It is written without a copy.
}

func (r *Request) wholeURL() string {
	if r.URL == nil {
		return ""
	}
	return r.URL.Scheme + "://" + r.URL.Host + r.URL.RequestURI()
}

func (r *Request) path() string {
	if r.URL == nil {
		return ""
	}
	return r.URL.RequestURI()
}

// template is text with placeholders such as {timestamp}. A literal brace is written twice.
type template []part

// part is either literal text or a placeholder's field name.
type part struct{ literal, field string }

var tokens = regexp.MustCompile(`\{\{|\}\}|\{[^{}]*\}|[{}]|[^{}]+`)

// parseTemplate rejects the restricted placeholders, except those in allowed.
func parseTemplate(text string, allowed ...string) (t template, err error) {
	known := slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(name string) bool {
		return slices.Contains(restricted, name) && !slices.Contains(allowed, name)
	})
	for _, token := range tokens.FindAllString(text, -1) {
		switch name := strings.Trim(token, "{}"); {
		case token == "{{" || token == "}}":
			t = append(t, part{literal: token[:1]})
		case token == "{" || token == "}":
			return nil, errors.New("has a brace without its partner; write {{ or }} for a brace itself")
		case name == token:
			t = append(t, part{literal: token})
		case slices.Contains(known, name):
			t = append(t, part{field: name})
		default:
			return nil, fmt.Errorf("cannot have %.40s; the placeholders here are {%s}", token, strings.Join(known, "}, {"))
		}
	}
	return t, nil
}

func (t template) has(field string) bool { return slices.Contains(t, part{field: field}) }

// write ignores errors, because w is a hash or a strings.Builder.
func (t template) write(w io.Writer, r *Request) {
	for _, p := range t {
		switch p.field {
		case "":
			_, _ = io.WriteString(w, p.literal)
		case bodyField:
			_, _ = w.Write(r.Body)
		default:
			_, _ = io.WriteString(w, fields[p.field](r))
		}
	}
}

func (t template) text(r *Request) string {
	var text strings.Builder
	t.write(&text, r)
	return text.String()
}
