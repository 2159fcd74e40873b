package source

import (
	"cmp"
	"fmt"
	"unicode/utf8"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// protobufAllowance is extra room for the fields that the API adds after its own size check:
// an id and a time, and the tenant, the type and the search keys from a CloudEvent's headers.
const protobufAllowance = 1<<10 + eventrule.MaxSearchKeys*(eventrule.MaxSearchKeyLength+1)*utf8.UTFMax

// Reader reads the records of the events topic and of the sources.
type Reader struct {
	// Events is the events topic.
	Events        string
	Sources       []*Source
	MaxEventBytes int
}

// Read returns the record's event, always the same for the same record. An error is a Skipped, or the reason for a dead letter.
func (r *Reader) Read(record *kgo.Record) (*hookferryv1.Event, error) {
	topic := r.TopicOf(record)
	e, err := r.readFrom(topic, record)
	if err == nil && e.GetTenant() == notice.Tenant && (topic != r.Events || !notice.Is(e)) {
		return nil, notice.ErrReserved
	}
	return e, err
}

func (r *Reader) readFrom(topic string, record *kgo.Record) (*hookferryv1.Event, error) {
	if topic == r.Events {
		return readNative(record, r.MaxEventBytes)
	}
	if s := r.find(topic); s != nil {
		return s.read(record, r.MaxEventBytes)
	}
	return nil, &event.FieldError{Cause: fmt.Sprintf("the record is from the topic %.249q, which is not among the sources in the config file", topic)}
}

// TopicOf returns the topic whose mapping applies to the record. A source's dead letter
// is republished on the events topic, with a header that names the source.
func (r *Reader) TopicOf(record *kgo.Record) string {
	if record.Topic != r.Events {
		return record.Topic
	}
	return cmp.Or(topics.Header(record.Headers, topics.SourceTopicHeader), r.Events)
}

// Names are an event's tenant, id and type. Each is valid or empty.
type Names struct{ Tenant, ID, Type string }

// MappedNames returns what a source's mapping finds in a record, even an invalid record.
func (r *Reader) MappedNames(record *kgo.Record) Names {
	if s := r.find(r.TopicOf(record)); s != nil {
		return s.namesOf(record)
	}
	return Names{}
}

func (r *Reader) find(topic string) *Source {
	for _, s := range r.Sources {
		if s.Topic == topic {
			return s
		}
	}
	return nil
}

func readNative(record *kgo.Record, maxBytes int) (*hookferryv1.Event, error) {
	message := messageOf(record)
	if !message.IsProtobuf() || message.Size() > maxBytes+protobufAllowance {
		if err := event.CheckSize(message.Size(), maxBytes); err != nil {
			return nil, err
		}
	}
	e, err := message.Parse()
	if err != nil {
		return nil, err
	}
	// Check again, because a CloudEvent's text data grows when it is quoted as JSON.
	if err := event.CheckSize(len(e.GetData()), maxBytes); err != nil {
		return nil, err
	}
	return e, nil
}

// CheckNotOurs rejects a source that is one of Hookferry's own topics.
func CheckNotOurs(sources []*Source, prefix topics.Prefix) error {
	for _, s := range sources {
		if _, ours := prefix.Reader(s.Topic); ours {
			return fmt.Errorf("sources: %s is one of Hookferry's own topics, so it cannot be a source", s.Topic)
		}
	}
	return nil
}

func messageOf(record *kgo.Record) event.Message {
	message := event.FromValue(record.Value)
	for _, header := range record.Headers {
		message.AddRecordHeader(header.Key, header.Value)
	}
	return message
}
