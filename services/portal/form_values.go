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
	"github.com/hookferry/hookferry/services/internal/domain/endpoint"
	"github.com/hookferry/hookferry/services/internal/web"
)

// form is an endpoint's settings as a person types them.
type form struct {
	// Values goes by field. A setting's only field has the setting's name in the API.
	Values map[string]string
	// Seen is what each setting had when the form was opened. For a new endpoint, it has only the URL's.
	Seen map[string]seenValue
	// Warned is the chat service for which the visitor has been told to add a transform.
	Warned string
	// refusedFiles are the fields whose uploaded file was not text.
	refusedFiles []string
}

// seenValue tells by its digest whether the visitor has changed a field, and by its version whether anyone else has.
type seenValue struct{ digest, version string }

func (s seenValue) String() string { return s.digest + "." + s.version }

func formOf(e *control.Endpoint, versions control.Versions) form {
	f := form{Seen: map[string]seenValue{}, Values: map[string]string{
		"url": e.URL, "event_types": joinTypes(e.EventTypes), "filter": e.Filter, "contact_email": e.ContactEmail,
		"payload_version": e.PayloadVersion, "transform": e.Transform, "kind": e.Kind.String(), "ordered": tickIf(e.Ordered),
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
	f.fillGroups(e)
	for _, name := range formSettings {
		f.Seen[name] = seenValue{digestOf(f.text(name)), versions[name]}
	}
	return f
}

// postedForm has no value for a field that was not posted, so that a form with fewer fields leaves the others as they are.
func postedForm(posted url.Values) form {
	f := form{Values: map[string]string{}, Seen: map[string]seenValue{}, Warned: posted.Get("warned_of")}
	for _, name := range formSettings {
		for _, field := range fieldsOf(name) {
			// A box's tick comes after the empty value that says that the form has the box.
			if values := posted[field]; len(values) > 0 {
				f.Values[field] = values[len(values)-1]
			}
		}
		if digest, version, found := strings.Cut(posted.Get("seen_"+name), "."); found {
			f.Seen[name] = seenValue{digest, version}
		}
	}
	if posted.Has("other_types") || posted.Has("event_types") {
		f.Values["event_types"] = joinTypes(append(splitList(posted.Get("other_types")), posted["event_types"]...))
	}
	return f
}

func joinTypes(types []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(types))), ", ")
}

func splitList(text string) []string {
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

// Kind is the chosen kind of endpoint, or the stored one.
func (f form) Kind() string { return cmp.Or(f.Values["kind"], endpoint.HTTP.String()) }

// text is a setting's value. For one with several fields, that is a line for each that is filled.
func (f form) text(setting string) string {
	if groups[setting] == nil {
		return f.Values[setting]
	}
	var lines []string
	for _, field := range groups[setting] {
		if value := f.trimmed(field); value != "" && field != setting+"_saved" {
			lines = append(lines, strings.TrimPrefix(field, setting+"_")+": "+value)
		}
	}
	return strings.Join(lines, "\n")
}

// changed reports whether the visitor has changed any of the settings. It leaves out those that the chosen kind hides.
func (f form) changed(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		isInForm := slices.ContainsFunc(fieldsOf(name), func(field string) bool {
			_, has := f.Values[field]
			return has
		})
		return isInForm && appliesTo(f.Kind(), name) && digestOf(f.text(name)) != f.Seen[name].digest
	})
}

// url is empty while another kind hides its field.
func (f form) url() string {
	if !appliesTo(f.Kind(), "url") {
		return ""
	}
	return f.Values["url"]
}

func (f form) hasTransform() bool { return strings.TrimSpace(f.Values["transform"]) != "" }

// edit returns the changed settings that can be read, and the mistakes in the other changed ones.
func (f form) edit() (control.Edit, web.Mistakes) {
	edit, found := control.Edit{Seen: control.Versions{}}, f.fileMistakes()
	for _, name := range formSettings {
		if !f.changed(name) {
			continue
		}
		if seen, known := f.Seen[name]; known {
			edit.Seen[name] = seen.version
		}
		f.read(&edit.Settings, name, found)
	}
	edit.DryRun = len(found) > 0
	return edit, found
}

// editOrWarn is edit, but holds back the first save that leaves a chat service's URL without a transform.
func (f *form) editOrWarn() (control.Edit, web.Mistakes) {
	edit, found := f.edit()
	if preset := presetFor(f.url()); preset != nil && !f.hasTransform() && f.changed("url", "transform") && f.Warned != preset.Service {
		f.Warned, edit.DryRun = preset.Service, true
		found["transform"] = fmt.Sprintf("Without a transform, %[1]s cannot show any event. Use the %[1]s transform, or save again to go without.", f.Warned)
	}
	return edit, found
}

func (f form) read(into *control.Settings, name string, found web.Mistakes) {
	switch name {
	case "batch":
		into.Batch = f.readBatch(found)
	case "oauth2":
		into.OAuth2 = f.readOAuth2()
	case "tls":
		into.TLS = f.readTLS()
	case "sqs":
		into.SQS = f.readSQS()
	case "kafka":
		into.Kafka = f.readKafka()
	default:
		if mistake := readField(into, name, f.Values[name]); mistake != "" {
			found[name] = mistake
		}
	}
}

func readField(into *control.Settings, name, text string) (mistake string) {
	switch number := cmp.Or(strings.TrimSpace(text), "0"); name {
	case "kind":
		into.Kind = &text
	case "ordered":
		into.Ordered = new(text != "")
	case "url":
		into.URL = &text
	case "description":
		into.Description = &text
	case "event_types":
		into.EventTypes = new(splitList(text))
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
			return web.Sentence(err.Error())
		}
		into.Headers = &headers
	case "max_concurrency":
		limit, err := strconv.Atoi(number)
		if err != nil {
			return notWholeNumber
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

// catchUp takes the current values of the settings that the visitor has not changed, and marks those in conflict as seen.
func (f form) catchUp(current form, conflicts []string) {
	for _, name := range formSettings {
		if !f.changed(name) {
			f.Seen[name] = current.Seen[name]
			for _, field := range fieldsOf(name) {
				f.Values[field] = current.Values[field]
			}
		} else if slices.Contains(conflicts, name) {
			f.Seen[name] = current.Seen[name]
			if saved := name + "_saved"; groups[name] != nil {
				f.Values[saved] = current.Values[saved]
			}
		}
	}
}
