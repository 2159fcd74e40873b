package fanout

import (
	"fmt"
	"mime"
	"strconv"
	"strings"
	"time"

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
	// arrivedAt begins the ids of its rows in the log.
	arrivedAt time.Time
}

// arrival is the record's timestamp, unless a producer set one that is far off:
// the log would drop those rows at once, or list them first for years. The
// stand-in stays the same for a minute, so a crash seldom changes it.
func arrival(record *kgo.Record, now time.Time) time.Time {
	const setByProducer = 0
	age := now.Sub(record.Timestamp)
	if record.Attrs.TimestampType() <= setByProducer && (age > 24*time.Hour || age < -time.Hour) {
		return now.Truncate(time.Minute)
	}
	return record.Timestamp
}

// accept gives the same event each time a record is read.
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
	accepted := acceptedEvent{parsed, record, arrival(record, time.Now())}
	if parsed.GetId() == "" {
		parsed.Id = ids.Event.Derive(record.Timestamp, record.Offset, record.Topic, strconv.Itoa(int(record.Partition)))
	}
	if parsed.GetOccurredAt() == nil {
		parsed.OccurredAt = timestamppb.New(record.Timestamp)
	}
	return accepted, nil
}

// deriveID makes an id that depends only on the source record and on subject.
func (e acceptedEvent) deriveID(kind ids.Kind, subject string) string {
	return kind.Derive(e.arrivedAt, e.source.Offset, e.source.Topic, strconv.Itoa(int(e.source.Partition)), subject)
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
