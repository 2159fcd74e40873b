package event

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/hookferry/hookferry/internal/eventrule"
	"github.com/hookferry/hookferry/pkg/hookferryv1"
)

// ContentTypeHeader, set to ProtobufContentType, marks an event as protobuf.
const (
	ContentTypeHeader   = "content-type"
	ProtobufContentType = "application/x-protobuf"
)

// The media types of CloudEvents' JSON format.
const (
	cloudEventType      = "application/cloudevents+json"
	cloudEventBatchType = "application/cloudevents-batch+json"
)

// Message is an event as Kafka or HTTP carries it, in any of the formats.
type Message struct {
	mediaType string
	// attributes are those of a CloudEvent in binary mode.
	attributes map[string]string
	// dashed are a Kafka record's ce- headers, until withDashed has taken them as attributes, or has set dashedIgnored.
	dashed        map[string]string
	dashedIgnored bool
	value         []byte
}

// FromValue makes a message of a Kafka record's value. Pass each of the record's headers to AddRecordHeader.
func FromValue(value []byte) Message { return Message{value: value} }

// AddRecordHeader keeps a Kafka header if it names the format, or is an attribute of a CloudEvent.
func (m *Message) AddRecordHeader(key string, value []byte) {
	if strings.EqualFold(key, ContentTypeHeader) {
		m.mediaType = mediaTypeOf(string(value))
	} else if name, ok := attributeName(key, "ce_"); ok {
		m.attributes = withEntry(m.attributes, name, string(value))
	} else if name, ok := attributeName(key, "ce-"); ok {
		m.dashed = withEntry(m.dashed, name, string(value))
	}
}

// FromRequest makes a message of an HTTP request's headers and body.
func FromRequest(header http.Header, body []byte) Message {
	m := Message{value: body}
	for key := range header {
		if name, ok := attributeName(key, "ce-"); ok {
			// The HTTP binding percent-encodes, but not every SDK does.
			value, err := url.PathUnescape(header.Get(key))
			if err != nil {
				value = header.Get(key)
			}
			m.attributes = withEntry(m.attributes, name, value)
		}
	}
	// Other content types are ignored and the body is read as JSON, because curl -d labels it as a form.
	mediaType := mediaTypeOf(header.Get("Content-Type"))
	if isStructured(mediaType) || m.IsBinary() && mediaType != "application/x-www-form-urlencoded" {
		m.mediaType = mediaType
	}
	return m
}

func attributeName(header, prefix string) (string, bool) {
	if len(header) <= len(prefix) || !strings.EqualFold(header[:len(prefix)], prefix) {
		return "", false
	}
	return strings.ToLower(header[len(prefix):]), true
}

func withEntry(entries map[string]string, name, value string) map[string]string {
	if entries == nil {
		entries = map[string]string{}
	}
	entries[name] = value
	return entries
}

func mediaTypeOf(contentType string) string {
	if text, err := PlainText(ContentTypeHeader, contentType); err == nil {
		contentType = text
	}
	mediaType, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

func isStructured(mediaType string) bool {
	return strings.HasPrefix(mediaType, "application/cloudevents")
}

// IsBinary reports whether the message is a CloudEvent with its attributes in the headers.
func (m Message) IsBinary() bool {
	return m.withDashed().attributes["specversion"] != "" && !isStructured(m.mediaType)
}

// IsProtobuf reports whether the value is marked as protobuf.
func (m Message) IsProtobuf() bool { return m.mediaType == ProtobufContentType }

// Parse reads the event in the format that the headers name.
func (m Message) Parse() (*hookferryv1.Event, error) {
	switch m = m.withDashed(); {
	case m.IsBinary(), isStructured(m.mediaType):
		return validateCloudEvent(m.CloudEvent())
	case m.IsProtobuf():
		return ParseProto(m.value)
	}
	return m.readValue(ParseJSON)
}

// readValue looks for a serializer's changes only if the value fails as it is, so that a plain event does not pay for it.
func (m Message) readValue(read func([]byte) (*hookferryv1.Event, error)) (*hookferryv1.Event, error) {
	value, err := Unframe(m.value)
	if err != nil {
		return nil, err
	}
	e, err := read(value)
	if err != nil {
		if normalized := Normalize(value); normalized != nil {
			e, err = read(normalized)
		}
	}
	return e, m.explainDashed(err)
}

// CloudEvent parses the message as a CloudEvent. It does not validate the tenant, type and id,
// so that the caller can override them first.
func (m Message) CloudEvent() (*hookferryv1.Event, error) {
	switch m = m.withDashed(); {
	case m.IsBinary():
		return m.readBinary()
	case m.mediaType == cloudEventBatchType:
		return nil, &FieldError{Cause: "a batch of CloudEvents is taken only by POST /v1/events/batch"}
	case isStructured(m.mediaType) && m.mediaType != cloudEventType:
		return nil, &FieldError{Cause: fmt.Sprintf("the format %.60q is not read; use %s or binary mode", m.mediaType, cloudEventType)}
	}
	return m.readValue(readStructured)
}

func validateCloudEvent(e *hookferryv1.Event, err error) (*hookferryv1.Event, error) {
	if err != nil {
		return nil, err
	}
	if e.GetTenant() == "" && !eventrule.IsShared(e) {
		return nil, &FieldError{Field: "tenant", Cause: "is required; a CloudEvent names it in the extension attribute tenant"}
	}
	if err := splitCloudTenant(e); err != nil {
		return nil, err
	}
	if err := eventrule.CheckNames(e); err != nil {
		return nil, err
	}
	return e, nil
}
