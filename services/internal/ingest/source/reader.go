package source

import (
	"cmp"
	"fmt"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// protobufAllowance is for what the API adds to a request that was within the limit:
// an id and a time, and from a CloudEvent's headers the tenant and the type.
const protobufAllowance = 1 << 10

// Reader reads the records of the events topic and of the sources.
type Reader struct {
	// Events is the events topic.
	Events        string
	Sources       []*Source
	MaxEventBytes int
}

// Read gives the same event each time. The error is a Skipped, or the reason for a dead letter.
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

// TopicOf is the topic whose rules read the record. A source's dead letter comes back by the events topic.
func (r *Reader) TopicOf(record *kgo.Record) string {
	if record.Topic != r.Events {
		return record.Topic
	}
	return cmp.Or(topics.Header(record.Headers, topics.SourceTopicHeader), r.Events)
}

// MappedTenant is the tenant that a source's expression finds in a record, even in an unusable one, or empty.
func (r *Reader) MappedTenant(record *kgo.Record) string {
	if s := r.find(r.TopicOf(record)); s != nil {
		return s.tenantOf(record)
	}
	return ""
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
	// A CloudEvent's text grows as it is quoted.
	if err := event.CheckSize(len(e.GetData()), maxBytes); err != nil {
		return nil, err
	}
	return e, nil
}

// CheckNotOurs refuses a source that would feed Hookferry its own records.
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
