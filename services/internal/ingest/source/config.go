package source

import (
	"regexp"
	"slices"
	"time"

	"cel.dev/cel-go/cel"

	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/setting"
)

const wantedStart = "latest, earliest or a time such as 2026-03-01T12:00:00Z"

var topicNames = regexp.MustCompile(`^[A-Za-z0-9._-]{1,249}$`)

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

// Read parses the config file's sources section.
func Read(section setting.Value) (sources []*Source, err error) {
	if section.IsNull() {
		return nil, nil
	}
	items, err := section.Items("[{topic: orders, start: latest, format: cloudevents}]")
	if err != nil {
		return nil, err
	}
	for _, item := range items {
		s, err := readSource(item)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(sources, func(other *Source) bool { return other.Topic == s.Topic }) {
			return nil, item.Errorf("%s is a source already; a topic has one mapping", s.Topic)
		}
		sources = append(sources, s)
	}
	return sources, nil
}

func readSource(item setting.Value) (*Source, error) {
	s := &Source{format: formats[0]}
	if err := item.EachMember(s.set); err != nil {
		return nil, err
	}
	_, hasStart := item.Lookup("start")
	_, hasData := item.Lookup("data")
	switch {
	case s.Topic == "":
		return nil, item.Errorf("needs a topic")
	case !hasStart:
		return nil, item.Errorf("needs a start, so that history is never sent by accident: %s", wantedStart)
	case !s.format.hasEnvelope && s.tenant == nil:
		return nil, item.Errorf("needs a tenant, such as value.customer_id, or a format that has one")
	case !s.format.hasEnvelope && s.eventType == nil:
		return nil, item.Errorf("needs a type, such as value.event, or a format that has one")
	case s.format.hasEnvelope && hasData:
		return nil, item.Errorf("cannot have a data path, because the format %s says where the data is", s.format.name)
	}
	return s, nil
}

func (s *Source) set(key setting.Value) (err error) {
	switch key.Name {
	case "topic":
		if s.Topic = key.Scalar(); key.IsNull() || !topicNames.MatchString(s.Topic) {
			err = key.MustBe("a topic's name: 1-249 letters, digits and . _ -")
		}
	case "start":
		s.Start, err = readStart(key)
	case "format":
		s.format, err = readFormat(key)
	case "filter":
		s.filter, err = compile(key, cel.BoolType)
	case "tenant":
		s.tenant, err = compile(key, nameTypes...)
	case "type":
		s.eventType, err = compile(key, nameTypes...)
	case "id":
		s.id, err = compile(key, nameTypes...)
	case "time":
		s.time, err = compile(key, timeTypes...)
	case "search_keys":
		s.searchKeys, err = compileSearchKeys(key)
	case "data":
		s.data, err = readPath(key)
	default:
		err = key.Errorf("unknown key; the keys are topic, start, format, filter, tenant, type, id, time, search_keys, data")
	}
	return err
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
