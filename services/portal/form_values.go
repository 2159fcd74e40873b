package portal

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hookferry/hookferry/services/internal/control"
	"github.com/hookferry/hookferry/services/internal/domain/credentials"
)

// form is an endpoint's settings as a person types them. Its maps go by the settings' names in the API.
type form struct {
	Values map[string]string
	// Seen is what each field had when the form was opened. For a new endpoint, it has only the URL's.
	Seen map[string]seenValue
	// Warned is the chat service for which the visitor has been told to add a transform.
	Warned string
}

// seenValue tells by its digest whether the visitor has changed a field, and by its version whether anyone else has.
type seenValue struct{ digest, version string }

func (s seenValue) String() string { return s.digest + "." + s.version }

var formFields = []string{
	"url", "description", "event_types", "payload_version", "filter", "transform", "contact_email", "headers", "max_concurrency", "rate_limit",
}

func formOf(e *control.Endpoint, versions control.Versions) form {
	f := form{Seen: map[string]seenValue{}, Values: map[string]string{
		"url": e.URL, "event_types": joinTypes(e.EventTypes), "filter": e.Filter, "contact_email": e.ContactEmail,
		"payload_version": e.PayloadVersion, "transform": e.Transform,
		// A browser drops the line breaks in a field of one line, which would look like a change.
		"description": strings.NewReplacer("\r", "", "\n", " ").Replace(e.Description),
	}}
	for _, name := range slices.Sorted(maps.Keys(e.Headers)) {
		f.Values["headers"] += name + ": " + e.Headers[name] + "\n"
	}
	if e.MaxConcurrency > 0 {
		f.Values["max_concurrency"] = strconv.Itoa(e.MaxConcurrency)
	}
	if e.RateLimit > 0 {
		f.Values["rate_limit"] = strconv.FormatFloat(e.RateLimit, 'f', -1, 64)
	}
	for _, name := range formFields {
		f.Seen[name] = seenValue{digestOf(f.Values[name]), versions[name]}
	}
	return f
}

// postedForm has no value for a field that was not posted, so that a form with fewer fields leaves the others as they are.
func postedForm(posted url.Values) form {
	f := form{Values: map[string]string{}, Seen: map[string]seenValue{}, Warned: posted.Get("warned_of")}
	for _, name := range formFields {
		if posted.Has(name) {
			f.Values[name] = posted.Get(name)
		}
		if digest, version, found := strings.Cut(posted.Get("seen_"+name), "."); found {
			f.Seen[name] = seenValue{digest, version}
		}
	}
	if posted.Has("other_types") || posted.Has("event_types") {
		f.Values["event_types"] = joinTypes(append(splitTypes(posted.Get("other_types")), posted["event_types"]...))
	}
	return f
}

func joinTypes(types []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(types))), ", ")
}

func splitTypes(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// digestOf ignores how lines end, which browsers change.
func digestOf(value string) string {
	sum := sha256.Sum256([]byte(strings.TrimSpace(lineBreaks.Replace(value))))
	return fmt.Sprintf("%x", sum[:8])
}

// LacksCredentials reports whether the endpoint's URL and headers could not be read, so that the form has no fields for them.
func (f form) LacksCredentials() bool { return f.Seen["url"].version == control.UnreadableVersion }

// changed reports whether the visitor has changed any of the fields.
func (f form) changed(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		value, isInForm := f.Values[name]
		return isInForm && digestOf(value) != f.Seen[name].digest
	})
}

func (f form) hasTransform() bool { return strings.TrimSpace(f.Values["transform"]) != "" }

// edit returns the changed fields that can be read, and the mistakes in the other changed ones.
func (f form) edit() (control.Edit, mistakes) {
	edit, found := control.Edit{Seen: control.Versions{}}, mistakes{}
	for _, name := range formFields {
		if !f.changed(name) {
			continue
		}
		if seen, known := f.Seen[name]; known {
			edit.Seen[name] = seen.version
		}
		if mistake := readField(&edit.Settings, name, f.Values[name]); mistake != "" {
			found[name], edit.DryRun = mistake, true
		}
	}
	return edit, found
}

// editOrWarn is edit, but holds back the first save that leaves a chat service's URL without a transform.
func (f *form) editOrWarn() (control.Edit, mistakes) {
	edit, found := f.edit()
	if preset := presetFor(f.Values["url"]); preset != nil && !f.hasTransform() && f.changed("url", "transform") && f.Warned != preset.Service {
		f.Warned, edit.DryRun = preset.Service, true
		found["transform"] = fmt.Sprintf("Without a transform, %[1]s cannot show any event. Use the %[1]s transform, or save again to go without.", f.Warned)
	}
	return edit, found
}

func readField(into *control.Settings, name, text string) (mistake string) {
	switch number := cmp.Or(strings.TrimSpace(text), "0"); name {
	case "url":
		into.URL = &text
	case "description":
		into.Description = &text
	case "event_types":
		into.EventTypes = new(splitTypes(text))
	case "filter":
		into.Filter = &text
	case "payload_version":
		if text != "" {
			into.PayloadVersion = &text
		}
	case "transform":
		into.Transform = &text
	case "contact_email":
		into.ContactEmail = &text
	case "headers":
		headers, err := credentials.ParseHeaders(text)
		if err != nil {
			return sentence(err.Error())
		}
		into.Headers = &headers
	case "max_concurrency":
		limit, err := strconv.Atoi(number)
		if err != nil {
			return "Must be a whole number."
		}
		into.MaxConcurrency = &limit
	case "rate_limit":
		limit, err := strconv.ParseFloat(number, 64)
		if err != nil {
			return "Must be a number, such as 10 or 0.5."
		}
		into.RateLimit = &limit
	}
	return ""
}

// catchUp takes the current values of the fields that the visitor has not changed, and marks those in conflict as seen.
func (f form) catchUp(current form, conflicts []string) {
	for _, name := range formFields {
		if !f.changed(name) {
			f.Values[name], f.Seen[name] = current.Values[name], current.Seen[name]
		} else if slices.Contains(conflicts, name) {
			f.Seen[name] = current.Seen[name]
		}
	}
}
