package registry

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/hookferry/hookferry/internal/eventrule"
)

// The values of schemaType. The registry leaves it out for Avro.
const typeAvro, typeProtobuf, typeJSON = "AVRO", "PROTOBUF", "JSON"

const maxReferences = 500

// contextPrefix matches the start of a subject that is not in the default context.
var contextPrefix = regexp.MustCompile(`^:\.[^:]*:`)

// schema is the registry's response for an id, or for a subject's version.
type schema struct {
	Subject    string      `json:"subject"`
	Type       string      `json:"schemaType"`
	Text       string      `json:"schema"`
	References []reference `json:"references"`
	Rules      struct {
		Domain   []rule `json:"domainRules"`
		Encoding []rule `json:"encodingRules"`
	} `json:"ruleSet"`
}

type reference struct {
	// Name is what the schema imports.
	Name    string `json:"name"`
	Subject string `json:"subject"`
	Version int    `json:"version"`
}

type rule struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Disabled bool   `json:"disabled"`
}

// UnmarshalJSON refuses JSON that has no schema, such as a proxy's own response.
func (s *schema) UnmarshalJSON(body []byte) error {
	type fields schema
	*s = schema{}
	if err := json.Unmarshal(body, (*fields)(s), eventrule.JSONOptions...); err != nil || s.Text == "" {
		return errNotARegistry
	}
	return nil
}

// digest is the same for schemas that compile to the same.
type digest [sha256.Size]byte

func (s *schema) digest() digest {
	return sha256.Sum256(fmt.Appendf(nil, "%q %q %#v %s", s.Type, contextPrefix.FindString(s.Subject), s.References, s.Text))
}

// checkRules refuses a schema whose records would decode, but to ciphertext.
func (s *schema) checkRules() error {
	for i, r := range slices.Concat(s.Rules.Encoding, s.Rules.Domain) {
		if !r.Disabled && (i < len(s.Rules.Encoding) || strings.HasPrefix(r.Type, "ENCRYPT")) {
			return unusable{fmt.Errorf("its rule %q (%s) has the producer encrypt or encode the data, which Hookferry cannot undo", r.Name, r.Type)}
		}
	}
	return nil
}

func (a *api) schema(ctx context.Context, l lookup) (s schema, err error) {
	if l.id.number == 0 {
		s, err = a.schemaByGUID(ctx, l.id)
	} else {
		s, err = a.schemaByNumber(ctx, l)
	}
	if _, fromServers := errors.AsType[serverErrors](err); fromServers && isNotFound(err) {
		return s, notFoundError("the registry does not have that schema")
	}
	return s, err
}

func (a *api) schemaByNumber(ctx context.Context, l lookup) (schema, error) {
	path := "/schemas/ids/" + l.id.text()
	if l.topic == "" {
		return get[schema](ctx, a, path)
	}
	s, subjectErr := get[schema](ctx, a, path+"?subject="+url.QueryEscape(l.subject()))
	if !isNotFound(subjectErr) && !hasStatus(subjectErr, http.StatusForbidden) {
		return s, subjectErr
	}
	// A producer may name its subjects after the record, and not after the topic.
	s, err := get[schema](ctx, a, path)
	if isNotFound(err) {
		// If the subject was forbidden, the schema may be in its context, and the source has to wait.
		return s, subjectErr
	}
	return s, err
}

func (a *api) schemaByGUID(ctx context.Context, id schemaID) (schema, error) {
	s, err := get[schema](ctx, a, "/schemas/guids/"+id.text())
	if hasStatus(err, http.StatusNotFound) && !isNotFound(err) {
		// A registry that is older than GUIDs responds as it does to a wrong URL.
		if _, err := get[[]string](ctx, a, "/schemas/types"); err == nil {
			return s, notFoundError("the registry does not look up GUIDs")
		}
	}
	return s, err
}

// isOfOtherTopics reports whether the registry says that the schema is not for this topic's keys, or values. A subject that is not named
// after a topic could be for any. A mirrored topic has its origin's name after a prefix.
func (a *api) isOfOtherTopics(ctx context.Context, l lookup) (bool, error) {
	if l.id.number == 0 {
		// A GUID means the same in every registry.
		return false, nil
	}
	subjects, err := get[[]string](ctx, a, "/schemas/ids/"+l.id.text()+"/subjects?deleted=true&subject="+url.QueryEscape(l.subject()))
	if isListUnavailable(err) {
		return false, nil
	}
	return len(subjects) > 0 && l.topic != "" && !slices.ContainsFunc(subjects, func(subject string) bool {
		subject = contextPrefix.ReplaceAllString(subject, "")
		return strings.HasSuffix(l.subject(), subject) || !strings.HasSuffix(subject, "-key") && !strings.HasSuffix(subject, "-value")
	}), err
}

// imported is the text of a referenced schema.
type imported struct{ name, text string }

// referencesOf returns all that a schema needs, each after what it needs itself. JSON is read without its schema.
func (a *api) referencesOf(ctx context.Context, s schema) ([]imported, error) {
	if s.Type == typeJSON {
		return nil, nil
	}
	w := referenceWalk{api: a, seen: map[reference]bool{}, bytes: len(s.Text)}
	err := w.visit(ctx, s)
	return w.found, err
}

type referenceWalk struct {
	api   *api
	seen  map[reference]bool
	found []imported
	bytes int
}

func (w *referenceWalk) visit(ctx context.Context, parent schema) error {
	for _, r := range parent.References {
		if !contextPrefix.MatchString(r.Subject) {
			r.Subject = contextPrefix.FindString(parent.Subject) + r.Subject
		}
		if w.seen[r] {
			continue
		}
		if w.seen[r] = true; len(w.seen) > maxReferences {
			return unusable{errors.New("it has too many references")}
		}
		// A version that was deleted softly is still needed by old records.
		s, err := get[schema](ctx, w.api, fmt.Sprintf("/subjects/%s/versions/%d?deleted=true", url.PathEscape(r.Subject), r.Version))
		if isNotFound(err) {
			return notFoundError(fmt.Sprintf("the registry does not have version %d of %.200q, which that schema refers to", r.Version, r.Subject))
		} else if err != nil {
			return err
		}
		if w.bytes += len(s.Text); w.bytes > maxSchemaBytes {
			return errTooLarge
		}
		if err := w.visit(ctx, s); err != nil {
			return err
		}
		w.found = append(w.found, imported{r.Name, s.Text})
	}
	return nil
}
