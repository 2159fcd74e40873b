package source

import (
	"cmp"
	"errors"
	"regexp"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

var (
	quotedText = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	missingKey = regexp.MustCompile(`(?s)no such key: ([^;]*).*`)
)

// Names are an event's tenant, id and type. Each is valid or empty.
type Names struct{ Tenant, ID, Type string }

// MappedNames returns what the source's mapping finds in a record, even an invalid record.
func (o Origin) MappedNames(record *kgo.Record) Names {
	if o.Source == nil {
		return Names{}
	}
	names := o.Source.namesOf(o.original(record))
	if o.HasOmitted && o.Source.format.toEvent != nil {
		// The record names its own event, but its dead letter will not have the record.
		own := topics.DeadLetter{Value: record.Value, Headers: record.Headers}.Event()
		names = Names{cmp.Or(names.Tenant, strings.Join(own.Tenants, ",")), cmp.Or(names.ID, own.ID), cmp.Or(names.Type, own.Type)}
	}
	return names
}

// WithoutValues returns an error of Read without what it quotes of the record.
func (o Origin) WithoutValues(cause error) error {
	reason := topics.WithoutQuotations(quotedText.ReplaceAllString(cause.Error(), "…"))
	// A key that the config file does not spell out has come from the record.
	if at := missingKey.FindStringSubmatchIndex(reason); at != nil && !o.Source.mentions(reason[at[2]:at[3]]) {
		reason = reason[:at[2]] + "…"
	}
	return errors.New(reason)
}
