package fanout

import (
	"fmt"
	"mime"
	"strconv"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/hookferry/hookferry/pkg/hookferryv1"
	"github.com/hookferry/hookferry/services/internal/event"
	"github.com/hookferry/hookferry/services/internal/ids"
	"github.com/hookferry/hookferry/services/internal/topics"
)

// protobufAllowance is for the id and time that a publisher may add to an event
// that was within the limit as JSON.
const protobufAllowance = 64

// acceptedEvent is an event with its defaults filled in, and the record it came from.
type acceptedEvent struct {
	*hookferryv1.Event
	source *kgo.Record
}

// accept gives the same result each time a record is read.
func accept(record *kgo.Record, maxBytes int) (acceptedEvent, error) {
	parse, allowed := event.ParseJSON, maxBytes
	if isProtobuf(record) {
		parse, allowed = event.ParseProto, maxBytes+protobufAllowance
	}
	if len(record.Value) > allowed {
		return acceptedEvent{}, fmt.Errorf("the event has %d bytes; the limit is %d (--max-event-bytes)", len(record.Value), maxBytes)
	}
	parsed, err := parse(record.Value)
	if err != nil {
		return acceptedEvent{}, err
	}
	accepted := acceptedEvent{parsed, record}
	if parsed.GetId() == "" {
		parsed.Id = accepted.deriveID(ids.Event, "")
	}
	if parsed.GetOccurredAt() == nil {
		parsed.OccurredAt = timestamppb.New(record.Timestamp)
	}
	return accepted, nil
}

// deriveID makes an id that depends only on the source record and on subject.
func (e acceptedEvent) deriveID(kind ids.Kind, subject string) string {
	return kind.Derive(e.source.Timestamp, e.source.Offset, e.source.Topic, strconv.Itoa(int(e.source.Partition)), subject)
}

func isProtobuf(record *kgo.Record) bool {
	for _, header := range record.Headers {
		if strings.EqualFold(header.Key, topics.ContentTypeHeader) {
			mediaType, _, _ := mime.ParseMediaType(string(header.Value))
			return mediaType == topics.ProtobufContentType
		}
	}
	return false
}
