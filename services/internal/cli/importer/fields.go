package importer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// columns are the fields that a row may have, as the API names them.
var columns = []string{
	"tenant", "external_id", "url", "secret", "event_types", "profile", "description", "headers",
	"filter", "payload_version", "transform", "contact_email", "max_concurrency", "rate_limit", "status",
	"kind", "ordered",
}

// limitingColumns narrow, slow or stop deliveries. Without one, a partner would get what they had not asked for.
var limitingColumns = []string{"event_types", "filter", "max_concurrency", "rate_limit", "status"}

// numberColumns take a number.
var numberColumns = []string{"max_concurrency", "rate_limit", "batch.max_events", "batch.max_wait", "batch.max_bytes"}

// exactColumns take a text that may look like a number, and must not be treated as one.
var exactColumns = []string{
	"tenant", "external_id", "secret", "oauth2.client_id", "oauth2.client_secret", "oauth2.audience",
	"sqs.access_key_id", "sqs.secret_access_key", "kafka.topic", "kafka.username", "kafka.password",
}

// field is what a heading or a JSON name stands for. The zero field is left out.
type field struct {
	// column is the one of columns, groups or groupColumns that gets the value.
	column string
	// fallback ranks the names that count only if the row has no better one. The lowest wins.
	fallback int
	// adjust, if set, takes the place of column. It runs after the columns are set, unless the value is empty.
	adjust func(it *item, text string) error
	// ifEmpty, if set, says what an empty value or null means. It runs last.
	ifEmpty func(it *item) error
	// ignorable says that adjust has no bearing on which events an endpoint gets.
	ignorable bool
}

func (f field) isRead() bool { return f.column != "" || f.adjust != nil }

func (f field) limits() bool {
	return f.adjust != nil && !f.ignorable || slices.Contains(limitingColumns, f.column)
}

// fieldsByName has our fields and other senders', by their folded names.
var fieldsByName = func() map[string]field {
	byName := map[string]field{}
	for _, column := range slices.Concat(columns, groups, groupColumns) {
		byName[fold(column)] = field{column: column}
	}
	for name, f := range foreignFields {
		byName[fold(name)] = f
	}
	return byName
}()

// fold makes "External ID", "external-id" and "externalId" alike.
func fold(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

var (
	limitingName = regexp.MustCompile(`filter|event|topic|channel|type|subscri|scope|trigger|status|state|abled|activ|paus|suspend|block|mute|delet|archiv|expir|limit|throttl|concurren`)
	// reportingName describes what has happened, as last_event_at and disabled_reason do.
	reportingName = regexp.MustCompile(`^last|(reason|count|contenttype)$`)
)

// lookUp finds a field by its name. A name that only looks as if it limits deliveries is known too: it refuses every value.
func lookUp(heading string) (field, bool) {
	name := fold(heading)
	if f, known := fieldsByName[name]; known {
		return f, true
	}
	group, _, isNested := strings.Cut(heading, ".")
	if isNested && slices.Contains(groups, group) {
		return field{}, false
	}
	if limitingName.MatchString(name) && !reportingName.MatchString(name) {
		return refuseWith("is not a field of an endpoint, and may limit what it gets; carry that over to " + strings.Join(limitingColumns, ", ") + ", and remove the field from the file"), true
	}
	return field{}, false
}

// fieldResolver maps the headings in a file to fields.
type fieldResolver struct{ ignored []string }

func newFieldResolver(ignored []string) (fieldResolver, error) {
	for _, name := range ignored {
		if f, _ := lookUp(name); f.limits() {
			return fieldResolver{}, fmt.Errorf("%.40q may limit what an endpoint gets, so it cannot be ignored. Import it: "+
				"a row that cannot be carried over to %s is refused, and says why. If it limits nothing, remove it from the file", name, strings.Join(limitingColumns, ", "))
		}
	}
	return fieldResolver{ignored}, nil
}

func (n fieldResolver) ignores(heading string) bool {
	return slices.ContainsFunc(n.ignored, func(name string) bool { return fold(name) == fold(heading) })
}

// field refuses an unknown heading: a misspelt "secret" would give every partner a secret that they do not have.
func (n fieldResolver) field(heading string) (field, error) {
	if n.ignores(heading) {
		return field{}, nil
	}
	if f, known := lookUp(heading); known {
		return f, nil
	}
	return field{}, unknownField(heading)
}

func unknownField(heading string) error {
	known := slices.Concat(columns, groups)
	if i := slices.IndexFunc(groups, func(group string) bool { return strings.HasPrefix(fold(heading), group) }); i >= 0 {
		known = columnsOf(groups[i])
	}
	return fmt.Errorf("%.40q is not a field of an endpoint; rename it, or name it in --ignore. The fields are %s", heading, strings.Join(known, ", "))
}
