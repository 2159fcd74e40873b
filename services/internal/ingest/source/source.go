// Package source turns Kafka records into events. It reads the events topic, and sources: existing topics that
// the config file maps to events with CEL expressions. format.go lists the formats that a source can have.
package source

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// Source is existing topics, and the mapping from their records to events. It is safe for concurrent use.
type Source struct {
	// Name is optional. It tells the source from others that read the same topic.
	Name string
	// A source has either a Topic or a Pattern.
	Topic   string
	Pattern *topics.Pattern
	Start   Start

	mapping
}

// Selector is the source's topic or pattern, as the config file has it.
func (s *Source) Selector() string {
	if s.Pattern != nil {
		return s.Pattern.String()
	}
	return s.Topic
}

// String names the source for people.
func (s *Source) String() string { return cmp.Or(s.Name, s.Selector()) }

// Reads reports whether the topic is one of the source's, in the installation with that prefix.
func (s *Source) Reads(topic string, own topics.Prefix) bool {
	if s.Pattern != nil {
		return s.Pattern.Matches(topic, own)
	}
	return topic == s.Topic
}

// firstLabel is the label of a topic's first source without a name.
const firstLabel = "#1"

// Origin is one way to read a record: as a source of its topic does, or as a record of the events topic.
type Origin struct {
	// Topic is where the record was first produced, even if it has been republished since.
	Topic string
	// Source is nil for the events topic, and for a source that the config file does not have.
	Source *Source
	// Label tells the sources of one topic apart. It is the source's name, or #1, #2 and so on for those without one. It is
	// empty for a topic's only source, if that has no name.
	Label string
	// HasOmitted says that one of the topic's sources has omit, so that none of them may store a record as it came.
	HasOmitted bool
}

// Salt goes into the ids of the source's events. It is empty for the first source without a name, so that adding a second
// source does not change the ids of the first.
func (o Origin) Salt() string {
	if o.Label == firstLabel {
		return ""
	}
	return o.Label
}

// DefaultOrderingKey is the ordering key of a record whose event names none. It is empty if the record has no key.
func (o Origin) DefaultOrderingKey(record *kgo.Record) string {
	key := eventrule.FitOrderingKey(string(record.Key))
	// A key often repeats what omit removes, which may not be stored.
	if o.HasOmitted {
		return eventrule.HideOrderingKey(key)
	}
	return key
}

// originsOf returns the sources of a topic. Those that name it come before patterns, so that a new pattern renumbers none.
func originsOf(topic string, sources []*Source, own topics.Prefix) []Origin {
	var named, matched []Origin
	for _, s := range sources {
		switch origin := (Origin{Topic: topic, Source: s, Label: s.Name}); {
		case !s.Reads(topic, own):
		case s.Pattern == nil:
			named = append(named, origin)
		default:
			matched = append(matched, origin)
		}
	}
	origins, number := slices.Concat(named, matched), 0
	hasOmitted := slices.ContainsFunc(origins, func(o Origin) bool { return o.Source.omits() })
	for i := range origins {
		origins[i].HasOmitted = hasOmitted
		if origins[i].Label == "" && len(origins) > 1 {
			number++
			origins[i].Label = fmt.Sprintf("#%d", number)
		}
	}
	return origins
}
