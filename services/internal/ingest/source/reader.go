package source

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/domain/event"
	"github.com/hookferry/hookferry/services/internal/domain/notice"
	"github.com/hookferry/hookferry/services/internal/kafka/topics"
)

// protobufAllowance is extra room for the fields that the API adds after its own size check:
// an id and a time, and the tenants, the type and the keys from a CloudEvent's headers.
const protobufAllowance = 1<<10 + eventrule.MaxOrderingKeyBytes + eventrule.MaxTenantsBytes + eventrule.MaxSearchKeys*(eventrule.MaxSearchKeyLength+1)*utf8.UTFMax

// maxCachedTopics bounds the cache of each topic's sources, for clusters whose topics come and go.
const maxCachedTopics = 20_000

// Reader reads the records of the events topic and of the sources. It is safe for concurrent use.
type Reader struct {
	// Events is the events topic.
	Events        string
	Sources       []*Source
	MaxEventBytes int

	mu      sync.Mutex
	byTopic map[string][]Origin
}

// Origins returns the ways in which the record is read: one for each source of its topic, and never none. A source's dead
// letter is republished on the events topic, with headers that name that source alone. Do not change the result.
func (r *Reader) Origins(record *kgo.Record) []Origin {
	topic, label := record.Topic, ""
	if topic == r.Events {
		topic, label = cmp.Or(topics.Header(record.Headers, topics.SourceTopicHeader), topic), topics.SourceLabel(record.Headers)
	}
	origins := r.OriginsOf(topic)
	if topic == record.Topic && len(origins) > 0 {
		return origins
	}
	wanted := Origin{Topic: topic, Label: label}
	at := slices.IndexFunc(origins, func(o Origin) bool { return o.Salt() == wanted.Salt() })
	if label == "" {
		// It was the topic's only source, which may have been given a name since.
		at = max(at, 0)
	}
	if at < 0 || len(origins) == 0 {
		return []Origin{wanted}
	}
	return origins[at : at+1]
}

// OriginsOf returns the ways in which a topic's records are read, or none if it is not read. Do not change the result.
func (r *Reader) OriginsOf(topic string) []Origin {
	r.mu.Lock()
	defer r.mu.Unlock()
	if origins, cached := r.byTopic[topic]; cached {
		return origins
	}
	origins := []Origin{{Topic: topic}}
	if topic != r.Events {
		// A header can name any topic, of any length.
		if !topicNames.MatchString(topic) {
			return nil
		}
		origins = originsOf(topic, r.Sources, topics.PrefixOfEvents(r.Events))
	}
	if r.byTopic == nil || len(r.byTopic) >= maxCachedTopics {
		r.byTopic = map[string][]Origin{}
	}
	r.byTopic[topic] = origins
	return origins
}

// Read returns the event that one of the record's Origins makes of it, always the same for the same record. An error is a
// Skipped, a *registry.Missing, or the reason for a dead letter.
func (r *Reader) Read(record *kgo.Record, origin Origin) (*hookferryv1.Event, error) {
	e, err := r.parse(record, origin)
	if err != nil {
		return nil, err
	}
	if e.GetTenant() == notice.Tenant && (origin.Topic != r.Events || !notice.Is(e)) {
		return nil, notice.ErrReserved
	}
	return e, nil
}

func (r *Reader) parse(record *kgo.Record, origin Origin) (*hookferryv1.Event, error) {
	switch {
	case origin.Source != nil:
		return origin.Source.read(origin.original(record), r.MaxEventBytes)
	case origin.Topic == r.Events:
		return readNative(record, r.MaxEventBytes)
	case origin.Label != "":
		return nil, &event.FieldError{Cause: fmt.Sprintf("the record is for the source %.64q of the topic %.249q, which the config file does not have", origin.Label, origin.Topic)}
	}
	return nil, &event.FieldError{Cause: fmt.Sprintf("the record is from the topic %.249q, which is not among the sources in the config file", origin.Topic)}
}

// original gives a republished record its first topic back, for the expressions.
func (o Origin) original(record *kgo.Record) *kgo.Record {
	if record.Topic == o.Topic {
		return record
	}
	original := *record
	original.Topic = o.Topic
	return &original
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
	// Only a source's config may add headers to a request.
	e.ForwardedHeaders = nil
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
