package source

import (
	"regexp"
	"slices"
	"time"

	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
	"github.com/hookferry/hookferry/services/internal/ingest/registry"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

const wantedStart = "latest, earliest or a time such as 2026-03-01T12:00:00Z"

// ownKeys are a source's keys beside those of its mapping.
const ownKeys = "name, topic, topic_pattern, start"

var (
	topicNames  = regexp.MustCompile(`^[A-Za-z0-9._-]{1,249}$`)
	sourceNames = regexp.MustCompile(`^[A-Za-z0-9._-]{1,64}$`)
)

// Start is where to begin reading a new source: at the end, at a time, or for the zero value at the beginning.
type Start struct {
	Latest bool
	Time   time.Time
}

func (s Start) String() string {
	switch {
	case s.Latest:
		return "latest"
	case s.Time.IsZero():
		return "earliest"
	}
	return s.Time.Format(time.RFC3339Nano)
}

// Read parses the config file's sources section. The registry is nil if the file has none.
func Read(section setting.Value, schemas *registry.Client) (sources []*Source, err error) {
	if section.IsNull() {
		return nil, nil
	}
	items, err := section.Items("[{topic: orders, start: latest, format: cloudevents}]")
	if err != nil {
		return nil, err
	}
	for _, item := range items {
		s, err := readSource(item, schemas)
		if err != nil {
			return nil, err
		}
		if s.Name != "" && slices.ContainsFunc(sources, func(other *Source) bool { return other.Name == s.Name }) {
			return nil, item.Errorf("another source has the name %s", s.Name)
		}
		sources = append(sources, s)
	}
	return sources, nil
}

func readSource(item setting.Value, schemas *registry.Client) (*Source, error) {
	m, err := newMapping(item, schemas)
	if err != nil {
		return nil, err
	}
	s := &Source{mapping: m}
	if err := item.EachMember(s.set); err != nil {
		return nil, err
	}
	_, hasStart := item.Lookup("start")
	switch {
	case s.Topic == "" && s.Pattern == nil:
		return nil, item.Errorf("needs a topic or a topic_pattern")
	case s.Topic != "" && s.Pattern != nil:
		return nil, item.Errorf("has a topic and a topic_pattern; keep one of them")
	case !hasStart:
		return nil, item.Errorf("needs a start, so that history is never sent by accident: %s", wantedStart)
	}
	return s, s.check(item)
}

func (s *Source) set(key setting.Value) (err error) {
	switch key.Name {
	case "name":
		if s.Name = key.Scalar(); key.IsNull() || !sourceNames.MatchString(s.Name) {
			err = key.MustBe("1-64 letters, digits and . _ -")
		}
	case "topic_pattern":
		s.Pattern, err = readPattern(key)
	case "topic":
		if s.Topic = key.Scalar(); key.IsNull() || !topicNames.MatchString(s.Topic) {
			err = key.MustBe("a topic's name: 1-249 letters, digits and . _ - (for several topics, use topic_pattern)")
		}
	case "start":
		s.Start, err = readStart(key)
	default:
		err = s.mapping.set(key)
	}
	return err
}

func readPattern(key setting.Value) (*topics.Pattern, error) {
	if key.IsNull() || key.Scalar() == "" {
		return nil, key.MustBe(`a regular expression, such as 'shop\..*'`)
	}
	pattern, err := topics.ParsePattern(key.Scalar())
	if err != nil {
		return nil, key.Errorf("%v", err)
	}
	return pattern, nil
}

func readStart(key setting.Value) (Start, error) {
	text := key.Scalar()
	if text == "latest" || text == "earliest" {
		return Start{Latest: text == "latest"}, nil
	}
	at, _ := event.ParseTime(key.Name, event.Quote(text))
	// Kafka takes a negative time for "latest" or "earliest".
	if at == nil || at.GetSeconds() < 0 {
		return Start{}, key.MustBe(wantedStart)
	}
	return Start{Time: at.AsTime()}, nil
}
